"""A file that is not the mapped one never lends its names, and one that is always does."""

import os
import shutil
import subprocess
import time

import naming


class Untouched(naming.Case):
    def test_a_fresh_recording_gets_its_names(self):
        for options in ((), ("-B",), ("-z",), ("-k", "mono"), ("--per-thread",)):
            with self.subTest(options):
                who = self.name_of_run(self.record(self.build(), options=options))
                self.assertEqual((who["symbol"], who["trust"]), ("hot", "unverified"))

    def test_only_a_build_id_in_the_record_proves_a_name(self):
        who = self.name_of_run(self.record(self.build(), options=["--buildid-mmap"]))
        self.assertEqual((who["symbol"], who["trust"]), ("hot", "proved"))

    def test_being_linked_into_the_cache_is_no_change(self):
        recording = self.record_cached(self.build())
        self.assertEqual(self.name_of_run(recording)["symbol_source"], "path")
        shutil.rmtree(self.dir / ".debug")
        self.assertEqual(self.name_of_run(recording)["symbol"], "hot")

    def test_a_program_written_just_before_it_ran(self):
        self.build(output="first")
        recording = self.record("sh", "-c", "sleep 0.2; cp first app; ./app", options=["-B"])
        self.assertEqual(self.name_of_run(recording)["symbol"], "hot")

    def test_a_copy_of_the_recording_and_a_pipe(self):
        recording = self.record(self.build(), options=["-B"])
        self.assertEqual(self.name_of_run(shutil.copy(recording, self.dir / "copy"))["symbol"], "hot")
        printed = self.mapview("-c", "top symbols", "-", input=recording.read_bytes()).stdout
        self.assertIn(b" hot ", printed)


class Replaced(naming.Case):
    def setUp(self):
        super().setUp()
        self.app = self.build("ran")
        self.other = self.build("oth", output="other")

    def assert_refused(self, recording, verdicts, run=0):
        who = self.name_of_run(recording, run)
        self.assertEqual((who["symbol"], who["no_symbol"]), (None, "refused"))
        self.assertIn(who["on_disk"], verdicts)

    def test_by_another_inode_afterwards(self):
        for options in ((), ("-B",), ("--buildid-mmap",)):
            with self.subTest(options):
                recording = self.record(self.build("ran"), options=options)
                os.replace(shutil.copy2(self.other, self.dir / "new"), self.app)
                self.assert_refused(recording, ["different"])
                self.assertNotIn("oth", self.sampled(recording))

    def test_in_place_afterwards(self):
        for copy in (shutil.copy, shutil.copy2):
            for options in ((), ("-B",)):
                with self.subTest((copy.__name__, options)):
                    recording = self.record(self.build("ran"), options=options)
                    copy(self.other, self.app)
                    self.assert_refused(recording, ["changed", "different"])

    def test_in_place_and_then_the_recording_is_copied(self):
        recording = self.record(self.app, options=["-B"])
        shutil.copy(self.other, self.app)
        time.sleep(0.3)  # so that the copy's own date says nothing
        self.assert_refused(shutil.copy(recording, self.dir / "copy"), ["changed"])

    def test_between_two_runs_of_one_recording(self):
        for change in ("cp other app", "rm app; cp other app", "cp other new; mv new app"):
            with self.subTest(change):
                self.build("ran")
                recording = self.record_cached("sh", "-c", f"./app; {change}; ./app")
                self.assert_refused(recording, ["changed", "different"])
                self.assertEqual(self.name_of_run(recording, 1)["symbol"], "oth")

    def test_during_the_recording_with_its_date_set_back(self):
        recording = self.record("sh", "-c", "./app; cp -p other app; sleep 0.1")
        self.assert_refused(recording, ["changed"])

    def test_with_its_date_set_back_and_then_linked_into_the_cache(self):
        self.build("oth", "-static-pie", output="other")
        recording = self.record_cached("sh", "-c", "./app; cp -p other app; ./app")
        self.assert_refused(recording, ["changed"])
        self.assertEqual(self.name_of_run(recording, 1)["symbol"], "oth")

    def test_during_the_recording_and_again_after_it(self):
        recording = self.record_cached("sh", "-c", "./app; mv other app")
        self.app.unlink()
        self.assert_refused(recording, ["missing"])

    def test_the_cache_keeps_the_right_file(self):
        for options in ((), ("--buildid-mmap",)):
            with self.subTest(options):
                recording = self.record_cached(self.build("ran"), options=options)
                os.replace(shutil.copy(self.other, self.dir / "new"), self.app)
                who = self.name_of_run(recording)
                self.assertEqual((who["symbol"], who["symbol_source"]), ("ran", "cache"))
                self.assertEqual(who["on_disk"], "different")
                self.assertIn("/.debug/", who["opened"])

    def test_a_rewrite_in_place_spoils_the_cache_too(self):
        recording = self.record_cached(self.app)
        shutil.copy(self.other, self.app)
        self.assertNotIn("oth", self.sampled(recording))

    def test_a_file_that_an_earlier_recording_linked_into_the_cache(self):
        self.record_cached(self.app)
        recording = self.record(self.app, options=["-B"])
        shutil.copy2(self.other, self.app)
        self.assert_refused(recording, ["changed"])

    def test_the_finding_and_the_explanation(self):
        recording = self.record(self.app)
        os.replace(self.other, self.app)
        pid, function = self.printed.split()[:2]
        self.assertIn("another inode", " ".join(self.text(recording, f"pid {pid}", f"who {function}").split()))
        self.assertTrue([row for row in self.rows(recording, "findings")
                         if str(self.app) in row["message"] and row["severity"] == "warning"])


class Undated(naming.Case):
    def test_the_header_rules_out_a_rewrite_that_dates_miss(self):
        other = self.build("oth", output="other")
        recording = self.record(self.build(), options=["--per-thread"])
        (self.dir / "app").write_bytes(other.read_bytes())
        piped = self.mapview("-c", "top symbols", "-", input=recording.read_bytes())
        self.assertIn(b"another build-id", piped.stdout)
        self.assertNotIn("oth", self.sampled(shutil.copy(recording, self.dir / "copy.data")))


class Containers(naming.Case):
    def setUp(self):
        super().setUp()
        self.need_root("to mount in a private namespace")
        self.need("unshare")
        if self.run_program("unshare", "-m", "true", status=None).returncode:
            self.skipTest("mount namespaces are not allowed here")

    def test_a_file_bound_over_the_path(self):
        app = self.build("hst")
        inside = self.dir / "root" / app.relative_to("/")
        inside.parent.mkdir(parents=True)
        self.build("box", output=inside)
        recording = self.record_cached("unshare", "-m", "sh", "-c", f"mount --bind {inside} app; ./app")
        who = self.name_of_run(recording)
        self.assertEqual((who["symbol"], who["on_disk"]), (None, "different"))
        self.assertEqual(who["inode"], inside.stat().st_ino)
        self.assertNotIn("hst", self.sampled(recording))
        self.assertIsNone(self.name_of_run(recording, options=["--symfs", "/"])["symbol"])

        shutil.copytree(self.dir / "root", self.dir / "exported")
        for root in ("root", "exported"):
            who = self.name_of_run(recording, options=["--symfs", self.dir / root])
            self.assertEqual((who["symbol"], who["opened"]), ("box", f"{self.dir}/{root}{app}"))

    def test_a_chroot(self):
        (self.dir / "root").mkdir()
        self.build("box", "-static", output="root/boxed")
        recording = self.record("chroot", "root", "/boxed")
        self.assertEqual(self.name_of_run(recording)["on_disk"], "missing")
        self.assertEqual(self.name_of_run(recording, options=["--symfs", "root"])["symbol"], "box")

    def test_a_process_that_still_runs_shows_its_own_file(self):
        self.need_perf()
        self.build("hst")
        self.build("box", output="inside")
        command = ["unshare", "-m", "sh", "-c", "mount --bind inside app; exec ./app wait"]
        with subprocess.Popen(command, cwd=self.dir, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE) as process:
            pid, function = process.stdout.readline().decode().split()[:2]
            who = self.who(self.record("true", options=["-p", pid]), function, f"pid {pid}")
        self.assertEqual((who["symbol"], who["symbol_source"]), ("box", "process"))

    def test_clearing_the_cache_is_no_change_to_a_packaged_file(self):
        self.need_perf()
        (self.dir / "games").mkdir()
        os.utime(self.build(output="games/app"), (1_600_000_000, 1_600_000_000))
        if not os.path.isdir("/usr/games"):
            self.skipTest("there is no /usr/games to mount over")
        script = ("mount --bind games /usr/games && perf record -q -N -B -e cpu-clock:u -o perf.data "
                  f"/usr/games/app && ln games/app link && rm link && {naming.harness.MAPVIEW} -c 'top symbols'")
        self.assertIn(b" hot ", self.run_program("unshare", "-m", "sh", "-c", script).stdout)

    def top_on_overlay(self, script, xino="off"):
        """Runs the script, which records, in an overlay whose lower layer has app and other."""
        self.need_perf()
        for folder in ("lower", "layer", "merged"):
            (self.dir / folder).mkdir(exist_ok=True)
        self.build(output="lower/app")
        self.build("oth", output="lower/other")
        mount = ("mount -t tmpfs none layer && mkdir layer/upper layer/work && mount -t overlay "
                 f"-o lowerdir=lower,upperdir=layer/upper,workdir=layer/work,xino={xino} none merged")
        if self.run_program("unshare", "-m", "sh", "-c", mount, status=None).returncode:
            self.skipTest("overlayfs cannot be mounted here")
        script = f"{mount} && cd merged && {script} && {naming.harness.MAPVIEW} -c 'top symbols'"
        return self.run_program("unshare", "-m", "sh", "-c", script).stdout.decode().split()

    def test_untouched_files_on_an_overlay(self):
        for xino in ("on", "off"):
            for prepare in ("true", "touch app"):
                with self.subTest((xino, prepare)):
                    script = f"{prepare} && perf record -q -N -B -e cpu-clock:u -o perf.data ./app"
                    self.assertIn("hot", self.top_on_overlay(script, xino))

    def test_a_link_from_the_cache_copies_a_file_up_and_changes_nothing(self):
        record = "perf record -q -N --no-bpf-event -e cpu-clock:u -o perf.data"
        cache = "sleep 0.05 && HOME=$PWD perf buildid-cache -a app"
        self.assertIn("hot", self.top_on_overlay(f"{record} ./app && {cache}"))
        for overwrite in ("cp -p other app", "rm app; cp -p other app"):
            self.assertNotIn("oth", self.top_on_overlay(f"{record} sh -c './app; {overwrite}' && {cache}"))


class OtherMachines(naming.Case):
    def setUp(self):
        super().setUp()
        self.app = self.build()
        self.address = hex(naming.BASE + self.symbol_value(self.app, "hot"))

    def foreign(self, path=None, header=None):
        data = self.describe(self.app, path, host="another", inode=self.app.stat().st_ino)
        if header:
            data.build_id(str(path or self.app), bytes.fromhex(header))
        return data

    def test_a_path_and_an_inode_number_are_not_enough(self):
        who = self.who(self.save(self.foreign()), self.address)
        self.assertEqual((who["symbol"], who["on_disk"]), (None, "unrelated"))

    def test_the_build_id_in_the_header_decides(self):
        who = self.who(self.save(self.foreign(header=self.build_id(self.app))), self.address)
        self.assertEqual((who["symbol"], who["trust"]), ("hot", "unverified"))
        who = self.who(self.save(self.foreign(header="ab" * 20)), self.address)
        self.assertEqual((who["symbol"], who["on_disk"]), (None, "different"))

    def test_one_build_id_cannot_speak_for_two_files(self):
        data = self.foreign(header=self.build_id(self.app))
        data.mmap(8, 0x1000, 0x1000, str(self.app), 0x1000, inode=5)
        self.assertIsNone(self.who(self.save(data), self.address, "pid 7")["symbol"])

    def test_symfs_vouches_unless_a_build_id_disagrees(self):
        symfs = ["--symfs", self.dir]
        self.assertEqual(self.who(self.save(self.foreign("/app")), self.address, options=symfs)["symbol"], "hot")
        self.assertIsNone(self.who(self.save(self.foreign("/app", "ab" * 20)), self.address, options=symfs)["symbol"])

    def test_paths_that_are_no_regular_files(self):
        os.mkfifo(self.dir / "fifo")
        (self.dir / "link").symlink_to("/dev/null")
        for path in (self.dir / "fifo", self.dir / "link", self.dir):
            with self.subTest(path):
                data = self.describe(self.app, path)
                data.sample(7, int(self.address, 16))
                recording = self.save(data)
                self.assertEqual(self.who(recording, self.address)["on_disk"], "unreadable")
                self.assertEqual(self.sampled(recording), [None])
                self.assertIn("Not a regular file", self.file_rows(recording, path)[0]["explanation"])
