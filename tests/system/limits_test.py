"""Other people's systems: shared files, mounts, and limits on threads and memory."""

import os
import re
import resource
import shutil
import struct
import subprocess
import unittest
from pathlib import Path

from program import (BALL, HOURS, QUICK, RAYLANE, SETTING, ProgramTest, limit, needs_plain_build,
                     png_size)

OWNER, MEMBER, GROUP = 61001, 61002, 61003  # Numbers that nobody has.
ACL = "system.posix_acl_access"

needs_root = unittest.skipUnless(os.geteuid() == 0, "only root can act as other users")
needs_mounts = unittest.skipUnless(
    shutil.which("unshare") and subprocess.run(
        ["unshare", "--mount", "true"], capture_output=True).returncode == 0,
    "needs a mount namespace of its own")


def acl_for(user):
    """Reading and writing for the owner and one more user, as the kernel stores that."""
    entries = [(0x01, 6, -1), (0x02, 6, user), (0x04, 0, -1), (0x10, 6, -1), (0x20, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


class SystemTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.render = ["render", self.write("ball.rt", BALL), "-o", self.write("out.png", "old")]

    def as_member(self):
        """Options that run a copy of the program as an ordinary user."""
        os.chmod(shutil.copy(RAYLANE, "raylane"), 0o755)
        os.chmod("ball.rt", 0o644)
        os.chmod(".", os.stat(".").st_mode | 0o777)
        return {"program": ["./raylane"], "user": MEMBER, "group": MEMBER, "extra_groups": [GROUP]}

    def after_mounting(self, commands):
        """Options that run the program among mounts that nothing else sees."""
        return {"program": ["unshare", "--mount", "sh", "-c", commands + ' && exec "$0" "$@"',
                            RAYLANE]}


class Outputs(SystemTest):
    def access(self):
        status = os.stat("out.png")
        return status.st_gid, status.st_mode & 0o777

    @needs_root
    def test_a_member_of_the_group_keeps_the_group(self):
        os.chown("out.png", OWNER, GROUP)
        os.chmod("out.png", 0o660)
        self.raylane(*self.render, *QUICK, **self.as_member())
        self.assertEqual((self.access(), png_size("out.png")), ((GROUP, 0o660), (64, 40)))

    @needs_root
    def test_a_group_that_cannot_be_kept_hands_its_rights_to_no_other(self):
        os.chown("out.png", MEMBER, OWNER)
        os.chmod("out.png", 0o664)
        self.raylane(*self.render, *QUICK, **self.as_member())
        self.assertEqual(self.access(), (MEMBER, 0o644))

    def test_an_access_control_list_is_kept_and_none_is_gained(self):
        try:
            os.setxattr(".", "system.posix_acl_default", acl_for(OWNER))
        except OSError:
            self.skipTest("this file system has no access control lists")
        self.raylane(*self.render, *QUICK)
        self.assertNotIn(ACL, os.listxattr("out.png"))
        os.setxattr("out.png", ACL, acl_for(MEMBER))
        self.raylane(*self.render, *QUICK)
        self.assertEqual(os.getxattr("out.png", ACL), acl_for(MEMBER))

    @needs_root
    def test_another_user_s_file_in_a_sticky_folder_is_refused_before_the_work(self):
        os.chown("out.png", OWNER, GROUP)
        os.chmod("out.png", 0o666)
        os.chmod(".", 0o1777)
        self.assertIn("another user's",
                      self.error(*self.render, *HOURS, status=1, **self.as_member()))

    @needs_mounts
    def test_a_mounted_file_is_refused_before_the_work(self):
        mounted = self.after_mounting("mount --bind out.png out.png")
        self.assertIn("mount its folder", self.error(*self.render, *HOURS, status=1, **mounted))

    @needs_mounts
    @needs_plain_build
    def test_no_proc(self):
        self.raylane(*self.render, *QUICK, **self.after_mounting("mount -t tmpfs none /proc"))
        self.assertEqual(png_size("out.png"), (64, 40))
        self.assertEqual(sorted(os.listdir()), ["ball.rt", "out.png"])


class Threads(SystemTest):
    @needs_root
    @needs_plain_build
    def test_a_limit_on_threads_gives_fewer(self):
        os.remove("out.png")
        stats = self.stats("ball.rt", "--size", "640x400", **self.as_member(),
                           preexec_fn=limit(resource.RLIMIT_NPROC, 1))
        self.assertEqual(stats["threads"], 1)

    @needs_mounts
    def test_a_cpu_quota_gives_that_many(self):
        Path("groups/cpu").mkdir(parents=True)
        self.write("groups/cpu.max", "50000 100000\n")
        self.write("groups/cpu/cpu.max", "50000 100000\n")
        mounted = self.after_mounting("mount --bind groups /sys/fs/cgroup")
        self.assertEqual(self.stats("ball.rt", *QUICK, **mounted)["threads"], 1)
        self.assertEqual(self.info(**mounted)["threads"], 1)


class Memory(SystemTest):
    def assert_names_its_need(self, lines, mebibytes):
        """That it is refused under this cap, for a need a little under what it really takes."""
        render = ["render", self.write("large.rt", SETTING + lines), "-o", "out.png", *QUICK,
                  "--threads", "1"]
        message = self.error(*render, status=1,
                             preexec_fn=limit(resource.RLIMIT_DATA, mebibytes << 20))
        self.assertRegex(message, rf"^Error: Out of memory: .* is {mebibytes} MiB$")
        need = int(re.search(r"at least (\d+) MiB", message)[1])
        run = os.spawnv(os.P_NOWAIT, RAYLANE, [RAYLANE, *render])
        _, status, usage = os.wait4(run, 0)
        self.assertEqual(status, 0)
        taken = usage.ru_maxrss / 1024
        self.assertTrue(0.6 * taken < need < taken, (need, taken))

    @needs_plain_build
    def test_meshes_that_cannot_fit_are_refused_before_they_are_built(self):
        side = 250
        grid = "".join(f"v {i % side} {i // side} 0\n" for i in range(side * side))
        grid += "".join(f"f {i} {i + 1} {i + side + 1} {i + side}\n"
                        for i in range(1, side * (side - 1)) if i % side)
        self.assert_names_its_need("".join(
            f"obj {self.write(f'{i}.obj', grid)} 0,0,{300 * i} 1 9,9,9\n" for i in range(8)), 110)


if __name__ == "__main__":
    unittest.main()
