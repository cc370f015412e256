#!/usr/bin/env python3
"""Tests `mlcomply pack`."""

import gzip
import hashlib
import io
import os
import pty
import shutil
import signal
import subprocess
import tarfile
import termios
import time
import unittest

from generated_runs import PROGRAM, RESULT, FolderTest, llama

ARCHIVE = "mlperf_submission_Org.tar.gz"
PASSWORD = "--password-file password"
PACK = "pack Org " + PASSWORD


class PackTest(FolderTest):
    def setUp(self):
        super().setUp()
        self.write_submission()
        self.write("password", "\ufeffcorrect horse\r\nsecond line\n")

    def unpacked(self):
        command = ["openssl", "enc", "-d", "-aes256", "-pass", "stdin", "-in", self.root / ARCHIVE]
        plain = subprocess.run(command, input=b"correct horse\n", capture_output=True, check=True).stdout
        with tarfile.open(fileobj=io.BytesIO(plain), mode="r:gz") as tar:
            return {each.name.removeprefix("./"): tar.extractfile(each).read() for each in tar if each.isfile()}

    def assert_refused(self, flags, status, cause, before=""):
        names = sorted(os.listdir(self.root))
        answer = self.run_program("pack Org " + flags, before=before)
        self.assertEqual((answer.status, sorted(os.listdir(self.root))), (status, names), answer)
        self.assertIn(cause, answer.out + answer.err)
        return answer

    def wrap(self, program, script):
        """Returns the command that puts a script in the program's place. In it, $REAL is the program itself."""
        self.write(f"bin/{program}", f"#!/bin/bash\nREAL={shutil.which(program)}\n{script}\n").chmod(0o755)
        return f"PATH={self.root}/bin:$PATH"

    def start_held_pack(self):
        """Returns a pack that is about to read its archive back. It goes on when the file `go` appears."""
        hold = f"touch {self.root}/bin/held; while [[ -d {self.root} && ! -e {self.root}/bin/go ]]; do sleep 0.02; done"
        path = self.wrap("openssl", f'if [[ $2 == -d ]]; then {hold}; fi; exec $REAL "$@"')
        command = ["bash", "-c", f'{path}; exec "$@"', "bash", PROGRAM, "pack", "Org", *PASSWORD.split()]
        pack = subprocess.Popen(command, cwd=self.root, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        self.addCleanup(pack.stderr.close)
        while not (self.root / "bin/held").exists():
            self.assertIsNone(pack.poll())
            time.sleep(0.01)
        return pack

    def on_terminal(self, *dialogue):
        """Types each answer at its prompt. Returns the wait status, what was shown, and whether the echo is on."""
        child, terminal = pty.fork()
        if child == 0:
            os.chdir(self.root / "Org")
            os.execv(PROGRAM, ["mlcomply", "pack", "."])
        self.addCleanup(os.close, terminal)
        seen = b""
        for prompt, typed in dialogue:
            while prompt not in seen:
                seen += os.read(terminal, 4096)
            os.write(terminal, typed)
        return os.waitpid(child, 0)[1], seen, bool(termios.tcgetattr(terminal)[3] & termios.ECHO)

    def test_openssl_opens_the_archive_and_the_checksum_fits(self):
        answer = self.run_program("pack Org/ --password-file password")
        self.assertEqual((answer.status, self.unpacked()), (0, self.contents("Org")))
        digest = hashlib.sha1((self.root / ARCHIVE).read_bytes()).hexdigest()
        self.assertEqual((self.root / "mlperf_submission_Org.sha1").read_text(), f"{digest}  {ARCHIVE}\n")
        self.assertNotIn("horse", answer.out + answer.err)

    def test_a_failing_submission_needs_force_and_an_earlier_archive_overwrite(self):
        (self.root / RESULT / "result_0.txt").unlink()
        self.assert_refused(PASSWORD + " --ignore wrong-run-count", 1, "Nothing was packed")
        self.assertIn("although the audit fails", self.run_program(PACK + " --force").out)
        self.write_submission()
        self.assert_refused(PASSWORD, 2, "--overwrite")
        self.assertEqual(self.run_program(PACK + " --overwrite").status, 0)
        self.assertEqual(self.unpacked(), self.contents("Org"))

    def test_a_log_that_is_a_link_to_the_outside_is_refused(self):
        log = self.root / RESULT / "result_0.txt"
        log.symlink_to(log.rename(self.root / "slurm-1.out"))
        self.assert_refused(PASSWORD, 2, "result_0.txt: it is a link")

    def test_linked_source_code_is_not_left_out_unasked(self):
        (self.root / "Org/code").symlink_to(self.write("elsewhere/train.py", "").parent)
        self.assert_refused(PASSWORD, 2, "code: it is a link")
        self.assertEqual(self.run_program(PACK + " --force").status, 0)

    def test_a_password_must_be_there(self):
        self.write("empty", "\nsecret\n")
        self.assert_refused("--password-file empty", 2, "the password is empty")
        self.assert_refused("--password-file nowhere", 2, "nowhere")
        self.write("Org/password", "secret\n")
        self.assert_refused("--password-file Org/password", 2, "inside the submission")

    def test_a_password_that_its_receiver_could_not_type_is_refused(self):
        self.write("spaced", "correct horse \n")
        self.assert_refused("--password-file spaced", 2, "white space")

    def test_the_passwords_file_stays_out_even_if_it_comes_through_a_pipe(self):
        self.write("Org/notes.txt", "correct horse\n")
        self.assert_refused("--password-file -", 2, "Org/notes.txt is inside", before="exec < <(cat Org/notes.txt)")

    def test_what_is_private_by_its_name_is_left_out_and_named(self):
        self.write("Org/benchmarks/.gitignore", "*.pyc\n")
        public = self.contents("Org")
        for path in (".git/config", "benchmarks/.env", "benchmarks/sub/.git", "benchmarks/.ssh/config", "id_rsa"):
            self.write("Org/" + path, "made up\n")
        named = [os.path.relpath(each["path"], self.root / "Org") for each in self.judge(PACK)["left_out"]]
        self.assertCountEqual(named, [".git", "benchmarks/.env", "benchmarks/sub/.git", "benchmarks/.ssh", "id_rsa"])
        self.assertEqual(self.unpacked(), public)
        self.assertIn("id_rsa: ", self.run_program(PACK + " --overwrite --publish Org/benchmarks/.env").out)
        self.assertEqual(self.unpacked(), public | {"Org/benchmarks/.env": b"made up\n"})

    def test_a_token_is_refused_with_its_line_and_is_not_shown(self):
        token = "hf_" + "aB" * 17
        self.write(RESULT + "/result_2.txt", f"starting\n+ export HF_TOKEN={token}\n" + llama(2).text())
        answer = self.assert_refused(PASSWORD + " --force", 2, "result_2.txt:2 has a Hugging Face token")
        self.assertNotIn(token, answer.out + answer.err)
        self.assertEqual(self.run_program(f"{PACK} --publish {RESULT}/result_2.txt").status, 0)

    def test_gzip_is_searched_and_other_archives_are_named(self):
        (self.root / "Org/benchmarks").mkdir(exist_ok=True)
        (self.root / "Org/benchmarks/env.gz").write_bytes(gzip.compress(b"hf_" + b"aB" * 17))
        self.assert_refused(PASSWORD, 2, "env.gz:1 has a Hugging Face token")
        (self.root / "Org/benchmarks/env.gz").write_bytes(b"PK\3\4")
        self.assertIn("env.gz: it cannot be unpacked here", self.run_program(PACK).err)

    def test_an_archive_with_private_members_is_refused(self):
        self.write("code/.git/config", "[core]")
        (self.root / "Org/benchmarks").mkdir(exist_ok=True)
        with tarfile.open(self.root / "Org/benchmarks/code.tgz", "w:gz") as archive:
            archive.add(self.root / "code", "code")
        self.assert_refused(PASSWORD, 2, "code.tgz holds code/.git/")

    def test_neither_tars_variables_nor_odd_names_change_the_archive(self):
        for name in ("--exclude=x", "back\\nslash", "new\nline", " space", "*"):
            self.write("Org/benchmarks/" + name, name)
        answer = self.run_program(PACK, before="export TAR_OPTIONS='--exclude=*.txt --dereference' GZIP=--version")
        self.assertEqual((answer.status, self.unpacked()), (0, self.contents("Org")))

    def test_an_archive_that_does_not_read_back_is_not_kept(self):
        for program, script in (
            ("tar", 'if [[ $1 == --create ]]; then exec $REAL --exclude=result_3.txt "$@"; fi; exec $REAL "$@"'),
            ("openssl", 'if [[ $2 == -e ]]; then $REAL "$@" | head -c -16; else exec $REAL "$@"; fi'),
        ):
            self.assert_refused(PASSWORD, 2, "does not match the submission", before=self.wrap(program, script))
            (self.root / "bin" / program).unlink()

    def test_a_submission_that_changes_after_its_audit_is_not_packed(self):
        for change in (f"echo >> {RESULT}/result_3.txt", "touch Org/late.txt"):
            path = self.wrap("tar", f'[[ $1 != --create ]] || {change}; exec $REAL "$@"')
            self.assert_refused(PASSWORD, 2, change.split()[-1] + ": the submission has changed", before=path)

    def test_of_two_packs_at_once_the_slower_leaves_the_others_files_alone(self):
        slower = self.start_held_pack()
        digest = self.judge(PACK)["sha1"]
        self.write("bin/go", "")
        self.assertIn("it exists", slower.stderr.read())
        self.assertEqual((slower.wait(), hashlib.sha1((self.root / ARCHIVE).read_bytes()).hexdigest()), (2, digest))
        self.assertIn(digest, (self.root / "mlperf_submission_Org.sha1").read_text())

    def test_a_pack_that_is_ended_leaves_nothing(self):
        pack = self.start_held_pack()
        pack.terminate()
        self.assertEqual((pack.wait(), sorted(os.listdir(self.root))), (-signal.SIGTERM, ["Org", "bin", "password"]))
        self.write("bin/go", "")

    def test_the_password_is_in_no_argument_and_a_failing_program_leaves_no_file(self):
        path = self.wrap("openssl", f'echo "$@" $(env) > {self.root}/bin/seen; echo full >&2; exit 1')
        self.assert_refused(PASSWORD, 2, "openssl failed: full", before=path)
        self.assertNotIn("horse", (self.root / "bin/seen").read_text())

    def test_on_a_terminal_it_asks_twice_and_does_not_echo(self):
        typed = b"correct horse\n"
        status, seen, echoes = self.on_terminal((b"archive: ", typed), (b"again: ", typed), (b"SHA-1", b""))
        self.assertEqual((status, b"horse" in seen, echoes), (0, False, True))
        self.assertEqual(self.unpacked(), self.contents("Org"))

    def test_ctrl_c_at_the_prompt_ends_it_and_restores_the_echo(self):
        status, _, echoes = self.on_terminal((b"archive: ", b"corr\x03"))
        self.assertEqual((os.waitstatus_to_exitcode(status), echoes), (-signal.SIGINT, True))
        self.assertEqual(sorted(os.listdir(self.root)), ["Org", "password"])


if __name__ == "__main__":
    unittest.main()
