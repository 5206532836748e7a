/* How to record so that the answers are exact. */
#pragma once

/* The perf record line whose recordings show every change of an address space. It needs root. */
#define ADVICE_EXACT_RECORDING                                                                     \
	"perf record -o perf.data -d -m 2048 -e cpu-clock -e task:task_newtask "                   \
	"-e syscalls:sys_enter_mmap,syscalls:sys_exit_mmap "                                       \
	"-e syscalls:sys_enter_munmap,syscalls:sys_exit_munmap "                                   \
	"-e syscalls:sys_enter_mremap,syscalls:sys_exit_mremap "                                   \
	"-e syscalls:sys_enter_madvise,syscalls:sys_exit_madvise "                                 \
	"-e syscalls:sys_enter_brk,syscalls:sys_exit_brk "                                         \
	"-e syscalls:sys_enter_shmdt,syscalls:sys_exit_shmdt -- COMMAND"
