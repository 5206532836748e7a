#include "config.h"

#include "base/i18n.h"
#include "findings/kinds.h"

static const struct kind kinds[FINDING_KINDS] = {
	[FINDING_NONE] = { NULL, URGENCY_SILENT, N_("none"), NULL, NULL },
	[FINDING_LOST] = {
		"lost-records", URGENCY_ALWAYS, N_("lost records"),
		N_("The likely cause is lost records, which may have announced maps."),
		N_("Record again with a larger buffer (perf record -m 4096) or fewer events."),
	},
	[FINDING_SNAPSHOT_CUT] = {
		"truncated-snapshot", URGENCY_ALWAYS, N_("truncated /proc snapshot"),
		N_("The recorder ran out of time while it read a process's maps from /proc."),
		N_("Record again with a higher --proc-map-timeout, which is in milliseconds."),
	},
	[FINDING_LEADER_EXITED] = {
		"leader-exited", URGENCY_IF_SEEN, N_("main thread had exited"),
		N_("The process has no maps, and only its other threads run. Most likely its main "
		   "thread (the leader) had exited, which leaves /proc/PID/maps empty for perf."),
		N_("Attach with mapview -p PID, which reads the maps through a living thread, or "
		   "start the program under perf."),
	},
	[FINDING_OVERWRITTEN] = {
		"overwritten", URGENCY_IF_SEEN, N_("map record overwritten"),
		N_("The recording kept only its newest records (--overwrite), and the ones that "
		   "announced these maps were likely among the rest."),
		N_("Record without --overwrite, or stop recording while the program still runs."),
	},
	[FINDING_CUT_SHORT] = {
		"cut-short", URGENCY_ALWAYS, N_("recording cut short"),
		N_("The recording is incomplete: the recorder was killed, or the copy stopped "
		   "early. Every whole record was read, but samples and maps may be missing."),
		N_("Copy it again, or end perf record with Ctrl-C or SIGTERM and not SIGKILL."),
	},
	[FINDING_DAMAGED] = {
		"damaged", URGENCY_NOTE, N_("recording damaged"),
		N_("Part of the recording could not be read."),
		N_("Compare the file with its original, or record again."),
	},
	[FINDING_SOME_CPUS] = {
		"some-cpus", URGENCY_IF_SEEN, N_("mapped on a CPU that was not recorded"),
		N_("Only some CPUs were recorded, and the forks, execs and maps that happened on "
		   "the others are missing."),
		N_("Record every CPU (-a in place of -C), or pin the program to the recorded ones."),
	},
	[FINDING_NO_MAPS] = {
		"no-maps", URGENCY_IF_SEEN, N_("process with no maps"),
		N_("The recording describes none of the process's maps. It started just as "
		   "recording did, or in an earlier file of a series, or perf never read its "
		   "maps from /proc."),
		N_("Start the program under perf, or record as its owner, without --synth=no or "
		   "--tail-synthesize. Give all files of a --switch-output series together."),
	},
	[FINDING_NO_DATA_MAPS] = {
		"no-data-maps", URGENCY_IF_COMMON, N_("data maps not recorded"),
		N_("The recording has data addresses, but maps of code only."),
		N_("Record with perf record -d."),
	},
	[FINDING_UNORDERED] = {
		"unordered", URGENCY_IF_SEEN, N_("records have no times"),
		N_("The records have no timestamps, so a sample can come before its map."),
		N_("Record with timestamps: perf record -T, without --per-thread."),
	},
	[FINDING_UNRECORDED] = {
		"unrecorded-map", URGENCY_IF_SEEN, N_("exec or map not recorded"),
		N_("The process ran code that no record announced. An exec or a map goes "
		   "unrecorded if it happens just after perf has read /proc, in a thread that is "
		   "not recorded, or by mremap."),
		N_("Start the program under perf, or attach with mapview -p PID."),
	},
	[FINDING_REMAP] = {
		"likely-mremap", URGENCY_IF_SEEN, N_("likely mremap"),
		N_("The likely cause is mremap, which moves or grows a map without any record; "
		   "realloc() uses it for large blocks."),
		N_("Record as root with mapview -o FILE -- COMMAND, or add the tracepoints that "
		   "the summary command lists to perf record."),
	},
	[FINDING_INJECT_DROPPED] = {
		"dropped-by-inject", URGENCY_IF_COMMON, N_("map dropped by perf inject"),
		N_("perf inject --jit drops a process's anonymous maps, and the jitdump file "
		   "describes nothing at these addresses."),
		N_("Look at the recording as it was before perf inject."),
	},
	[FINDING_BROKEN_UNWIND] = {
		"broken-unwind", URGENCY_IF_COMMON, N_("broken unwind"),
		N_("Frames in unmapped or non-executable memory are the mark of a broken "
		   "unwind: code built without frame pointers made the kernel take data for "
		   "return addresses. The sampled instructions are not affected."),
		N_("Build that code with -fno-omit-frame-pointer, or record with --call-graph "
		   "dwarf or --call-graph lbr."),
	},
	[FINDING_STRAY_ACCESS] = {
		"stray-access", URGENCY_NOTE, N_("access to unmapped memory"),
		N_("Nothing seems to have been mapped there: the program touched a guard page or "
		   "followed a bad pointer, as some runtimes do on purpose."),
		NULL,
	},
	[FINDING_SKID] = {
		"mode-mismatch", URGENCY_NOTE, N_("address of another mode"),
		N_("The addresses do not fit their CPU mode, as when a sample is taken while "
		   "the kernel is being entered or left, or in a page that it lends to programs."),
		NULL,
	},
	[FINDING_NO_KERNEL_MAP] = {
		"no-kernel-map", URGENCY_NOTE, N_("no kernel map"),
		N_("Kernel addresses lie in none of the kernel's recorded maps. perf records no "
		   "such maps without privileges, and none for some generated code."),
		N_("To name kernel code, record as root, with kernel.kptr_restrict below 2."),
	},
	[FINDING_OUTSIDE] = {
		"out-of-sight", URGENCY_NOTE, N_("out of the recorder's sight"),
		N_("The addresses are of a guest, a hypervisor, or a task outside the recorder's pid "
		   "namespace, whose maps are not recorded."),
		N_("If they matter, record from outside the container, or inside the guest."),
	},
	[FINDING_BEFORE_START] = {
		"before-start", URGENCY_SILENT, N_("program before the first exec"),
		N_("The address is of the program that ran before the first recorded exec, whose "
		   "maps are not recorded."),
		NULL,
	},
	[FINDING_PAST_ENTRY] = {
		"past-entry", URGENCY_SILENT, N_("past the outermost frame"),
		N_("The call chain had reached the start of its thread; what follows is no frame."),
		NULL,
	},
	[FINDING_FILE_CHANGED] = {
		"file-changed", URGENCY_IF_SEEN, N_("file changed"),
		N_("A file on disk is not, or may no longer be, the one that ran. mapview takes "
		   "no names from it; perf may show wrong ones."),
		N_("Give --symfs a directory that holds the original, such as the container's "
		   "root. perf record --buildid-mmap tells the versions of a file apart."),
	},
	[FINDING_FILE_MISSING] = {
		"file-missing", URGENCY_IF_COMMON, N_("file missing"),
		N_("Code ran from a file that is gone or cannot be read, and so has no names."),
		N_("Put the file back, or give --symfs a directory that holds it, such as the "
		   "container's root."),
	},
	[FINDING_FILE_ELSEWHERE] = {
		"other-machine", URGENCY_NOTE, N_("files of another machine"),
		N_("The recording may be from another machine: files that ran there are not "
		   "here, so their code has no names."),
		N_("Unpack the result of perf archive into ~/.debug, or use --symfs or "
		   "--debuginfod."),
	},
	[FINDING_COVERED_CODE] = {
		"covered-code", URGENCY_ALWAYS, N_("code covered by anonymous memory"),
		N_("Anonymous memory took the place of a file's code, as when a program moves its "
		   "text to huge pages. perf takes it for JIT code; mapview infers names from "
		   "the covered file."),
		N_("Use mapview's top symbols, or record with the remapping turned off."),
	},
	[FINDING_JIT_BURIED] = {
		"buried-jit", URGENCY_ALWAYS, N_("buried JIT code"),
		N_("A JIT region grew or changed its permissions, and the kernel announced all of "
		   "it again. That record replaced no code, but it buried the maps that perf "
		   "inject --jit had made, and their names."),
		N_("Have the runtime map its region once, or write a perf map file. The command "
		   "\"splits burial\" lists the record that buried each map."),
	},
	[FINDING_JIT_NO_SYMBOLS] = {
		"jit-no-symbols", URGENCY_IF_SIZABLE, N_("JIT code with no symbol file"),
		N_("Code that was generated at run time has no symbol file."),
		N_("If the file is elsewhere, give it with --perf-map PID=FILE: in a container "
		   "it is in the container's /tmp, named by the pid inside."),
	},
	[FINDING_JIT_UNLISTED] = {
		"jit-unlisted", URGENCY_IF_COMMON, N_("JIT code not in its symbol file"),
		N_("Code that was generated at run time is missing from its perf map file."),
		N_("Have the runtime write the whole file after the recording has ended, or use "
		   "its jitdump output with perf inject --jit."),
	},
	[FINDING_JIT_AMBIGUOUS] = {
		"jit-ambiguous", URGENCY_IF_COMMON, N_("JIT code with several names"),
		N_("A perf map file gives several names to one address, and does not say when "
		   "each held."),
		N_("Use the runtime's jitdump output, which has times: perf record -k 1, then "
		   "perf inject --jit."),
	},
	[FINDING_PERF_WRONG_FILE] = {
		"perf-wrong-file", URGENCY_ALWAYS, N_("perf charges the wrong file"),
		N_("perf charges samples to a map that was no longer there, or never was in that "
		   "process."),
		N_("Trust mapview's top over perf report here; compare perf shows the "
		   "differences."),
	},
	[FINDING_PERF_NO_OWNER] = {
		"perf-no-owner", URGENCY_IF_SEEN, N_("perf finds no owner"),
		N_("perf shows [unknown] for samples whose owner the recording does tell."),
		N_("Trust mapview's top over perf report here; compare perf shows the "
		   "differences."),
	},
	[FINDING_PERF_CLONED] = {
		"perf-cloned-maps", URGENCY_NOTE, N_("perf clones maps wrongly"),
		N_("The forks of processes older than the recording were synthesized, and perf "
		   "gives each such process a copy of its parent's maps."),
		N_("Record with perf 4.20 or later, which marks such forks; compare perf lists "
		   "the maps."),
	},
	[FINDING_PERF_LEFTOVERS] = {
		"perf-leftover-maps", URGENCY_NOTE, N_("perf keeps maps past exec"),
		N_("That does no harm unless an address falls in one; compare perf lists them."),
		NULL,
	},
	[FINDING_ID_REUSE] = {
		"id-reuse", URGENCY_NOTE, N_("id reused"),
		N_("mapview keeps the lives apart; perf's list of tasks shows only the last."),
		NULL,
	},
	[FINDING_FORK_CHURN] = {
		"fork-churn", URGENCY_NOTE, N_("many maps cloned"),
		N_("perf copies every one, which costs it time and memory."),
		NULL,
	},
	[FINDING_FIXUP_CHURN] = {
		"fixup-churn", URGENCY_NOTE, N_("many fixups"),
		N_("Each is a fixup, which costs perf time; the splits command lists them."),
		NULL,
	},
};

const struct kind *kind_get(enum finding_kind kind)
{
	return &kinds[kind];
}

const char *finding_kind_key(enum finding_kind kind)
{
	return kinds[kind].key;
}

const char *finding_kind_text(enum finding_kind kind)
{
	return _(kinds[kind].title);
}
