"""mapview -- COMMAND and mapview -a, in batch."""

import json
import resource
import select
import signal
import struct
from pathlib import Path

from harness import MAPVIEW
from watching import PATIENCE, LiveCase, is_running, listed_pages, true_pages


class Commands(LiveCase):
    def test_only_the_command_and_its_descendants_are_seen(self):
        rows = self.answers(self.watch("--", "sh", "-c", "env true; cat /dev/null; :",
                                       commands=["tasks"]), stop=None)
        self.assertEqual([row["comm"] for row in rows], ["sh", "true", "cat"])

    def test_input_and_output_pass_through(self):
        done = self.mapview("-c", "tasks", "--", "sh", "-c", "cat; echo oops >&2", input=b"hello\n")
        self.assertTrue(done.stdout.startswith(b"hello\n"), done.stdout)
        self.assertEqual(done.stderr, b"oops\n")

    def test_json_is_kept_apart_from_the_output(self):
        done = self.mapview("--json", "--", "echo", "hello")
        self.assertGreater(json.loads(done.stdout)["records"]["MMAP2"], 0)
        self.assertEqual(done.stderr, b"hello\n")

    def test_failure_is_reported(self):
        self.assertIn(b"status 3", self.mapview("--", "sh", "-c", "exit 3").stderr)
        self.assertIn(b"signal 9", self.mapview("--", "sh", "-c", "kill -9 $$").stderr)

    def test_command_inherits_what_it_would_without_us(self):
        # The masks' last seven digits: glibc keeps signals 32 and 33 for its threads.
        script = """ulimit -n; ls /proc/self/fd
                    grep -E '^Sig(Blk|Ign)' /proc/self/status | grep -oE '.{7}$'"""
        limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (300, 1000))}
        alone = self.run_program("sh", "-c", script, **limit).stdout
        self.assertEqual(self.mapview("-c", "first", "--", "sh", "-c", script, **limit).stdout, alone)

    def test_samples_have_names(self):
        for frequency in (100, 2000):
            rows = self.mapview("--json", "--frequency", frequency, "-c", "top symbols", "--",
                                self.compile("patient.c"), input=b"spin 200\n").stdout.splitlines()
            top = json.loads(rows[0])
            self.assertEqual(top["name"], "spin")
            self.assertEqual(top["period"] // top["samples"], 10**9 // frequency)

    def check_ends_family(self, *options, stop):
        script = "trap '' TERM; sleep 300 & echo $$ $! >&2; wait"
        watcher = self.watch(*options, "--", "sh", "-c", script, commands=["summary"])
        pids = watcher.stderr.readline().split()
        self.assertEqual(len(self.answers(watcher, stop)), 1)
        self.wait_until(lambda: not any(map(is_running, pids)), f"{pids} to end")

    def test_interrupt_ends_the_command_and_answers(self):
        self.check_ends_family(stop=signal.SIGINT)

    def test_duration_ends_the_command_and_answers(self):
        self.check_ends_family("--duration", "1.5", stop=None)

    def test_bystander_leaves_no_trace(self):
        # Even its first four bytes: so many fit in the padding of a tracepoint's record.
        name = "ZQ~Zbystander"
        bystander = self.start(self.compile("restless.c", output=name), 2, "mrft")
        bystander.stdout.readline()
        script = "read line; for i in $(seq 50); do env true; done"
        watcher = self.watch("--", "sh", "-c", script, commands=["tasks"])
        self.run_program(self.dir / name, status=2)
        self.assertEqual({row["comm"] for row in self.answers(watcher, stop=None)}, {"sh", "seq", "true"})
        saved = (self.dir / "live.data").read_bytes()
        self.assertEqual(saved.count(name[:4].encode()), 0)
        self.assertEqual(saved.count(struct.pack("=2i", bystander.pid, bystander.pid)), 0)

    def test_mounts_are_left_alone(self):
        mounts = Path("/proc/self/mounts").read_bytes()
        self.assertEqual(self.mapview("-c", "first", "--", "cat", "/proc/self/mounts").stdout, mounts)

    def test_tracepoints_can_be_turned_off(self):
        self.need_tracepoints()
        for options, cache_stays in (((), False), (("--no-tracepoints",), True)):
            maps = self.mapview("-c", "maps", *options, "--", "true").stdout
            self.assertEqual(b"ld.so.cache" in maps, cache_stays)

    def test_pipe_from_perf(self):
        self.need_perf()
        perf = self.start("perf", "record", "-q", "-N", "-e", "cpu-clock:u", "-o", "-", "env", "true")
        done = self.mapview("--json", "-c", "tasks", "-", stdin=perf.stdout)
        self.assertEqual(json.loads(done.stdout.splitlines()[-1])["comm"], "true")

    def test_pipe_is_saved_and_ends_in_time(self):
        self.need_perf()
        perf = self.start("perf", "record", "-q", "-N", "-e", "cpu-clock:u", "-o", "-", "cat")
        select.select([perf.stdout], [], [], PATIENCE)
        done = self.mapview("--json", "-o", "piped.data", "--duration", "1", "-c", "events", "-",
                            stdin=perf.stdout)
        perf.stdin.close()
        self.assertTrue(done.stdout)
        self.assertEqual(self.mapview("--json", "-c", "events", "piped.data").stdout, done.stdout)
        self.assertEqual(self.rows("piped.data", "summary")[0]["form"], "file")


class Unprivileged(LiveCase):
    def limit(self, which, soft, hard):
        return {"preexec_fn": lambda: resource.setrlimit(which, (soft, hard))}

    def test_command_is_followed_with_no_memory_to_lock(self):
        self.drop_privileges()
        watcher = self.watch("--", "sh", "-c", "env true; :", commands=["tasks"],
                             **self.limit(resource.RLIMIT_MEMLOCK, 0, 0))
        self.assertEqual([row["comm"] for row in self.answers(watcher, stop=None)], ["sh", "true"])

    def test_soft_limit_on_files_is_raised(self):
        self.drop_privileges()
        patient = self.start_patient("threads 100")
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        watcher = self.watch("-p", patient.pid, commands=[f"pid {patient.pid}", "maps"],
                             **self.limit(resource.RLIMIT_NOFILE, 64, hard))
        self.order(patient, "maps 4")
        self.assert_same_pages(self.answers(watcher), true_pages(patient.pid))

    def test_hard_limit_on_files_is_explained(self):
        self.drop_privileges()
        patient = self.start_patient("threads 999")
        complaint = self.refusal("-p", patient.pid, **self.limit(resource.RLIMIT_NOFILE, 900, 900))
        self.assertRegex(complaint, r"1000 threads .* \d{4,} file descriptors, and the limit is 900")

    def test_whole_system_is_refused(self):
        self.drop_privileges()
        self.assertRegex(self.refusal("-a", "--duration", "0.01"), "CAP_PERFMON.*perf_event_paranoid")

    def test_process_of_another_user_is_refused(self):
        self.need_root("to own another user's process")
        patient = self.start_patient()
        self.drop_privileges()
        self.assertIn("another user", self.refusal("-p", patient.pid))


class Namespaces(LiveCase):
    def in_namespace(self, script):
        self.need_root("for a PID namespace")
        self.need("unshare")
        unshare = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc"]
        if self.run_program(*unshare, "true", status=None).returncode:
            self.skipTest("PID namespaces are not permitted")
        self.env["MAPVIEW"] = MAPVIEW
        self.run_program(*unshare, "sh", "-ec", script)

    def test_old_and_new_processes_of_the_namespace(self):
        outsider = self.start(self.compile("restless.c", output="outsider"), 1, "mf")
        outsider.stdout.readline()
        self.in_namespace("""
            mkfifo gate
            { read line <gate; env true; echo >gate; exec sleep 300; } &
            sleep 300 &
            until grep -q sleep /proc/$!/comm && grep -q '^State:.S' /proc/$!/status; do :; done
            cat /proc/$!/maps >truth; echo $! >pid
            "$MAPVIEW" -b -a -o all.data -- sh -c 'echo >gate; read line <gate'""")
        tasks = self.rows("all.data", "tasks")
        names = {row["comm"] for row in tasks}
        self.assertLessEqual({"sh", "sleep", "true", "mapview"}, names)
        self.assertNotIn(0, {row["pid"] for row in tasks if row["comm"] not in (None, "swapper")})
        self.assertNotIn(b"outsider", (self.dir / "all.data").read_bytes())
        rows = self.rows("all.data", "pid " + (self.dir / "pid").read_text().strip(), "maps")
        self.assert_same_pages(rows, listed_pages((self.dir / "truth").read_text()))

    def test_stranger_that_gets_a_followed_pid_is_not_followed(self):
        self.compile("restless.c", output="stranger")
        self.in_namespace("""
            mkfifo pid gate
            "$MAPVIEW" -b -o live.data -- sh -c 'true & wait; echo $! >pid; read line <gate' &
            watcher=$!
            read reused <pid
            # A thread that mapview started just now would take the id.
            kill -STOP $watcher
            while grep -h '^State' /proc/$watcher/task/*/status | grep -qv stopped; do :; done
            echo $((reused - 1)) >/proc/sys/kernel/ns_last_pid
            ./stranger &
            kill -CONT $watcher
            test $! = $reused
            wait $! || echo >gate
            wait""")
        self.assertEqual([row["comm"] for row in self.rows("live.data", "tasks")], ["sh", "sh"])
        self.assertEqual((self.dir / "live.data").read_bytes().count(b"stranger"), 0)

    def test_shifted_clock_loses_nothing(self):
        self.in_namespace("""
            unshare --time true || exit 0
            unshare --time --fork --monotonic -5 "$MAPVIEW" -b -o shifted.data -- env true""")
        if not (self.dir / "shifted.data").exists():
            self.skipTest("there are no time namespaces")
        self.assertEqual([row["comm"] for row in self.rows("shifted.data", "tasks")], ["true"])

    def test_foreign_proc_is_refused(self):
        self.in_namespace('! unshare --pid --fork "$MAPVIEW" -b -p 1 2>complaint')
        self.assertIn("PID namespace", (self.dir / "complaint").read_text())
