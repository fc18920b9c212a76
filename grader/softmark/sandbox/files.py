"""Which files a worker may read, and the two ways to hide the rest: Landlock and chroot."""

import ctypes
import os
import sys
from contextlib import suppress
from importlib.machinery import ModuleSpec, all_suffixes
from importlib.util import spec_from_file_location

# Third-party code lives inside the standard library's folder, so that folder is allowed entry by entry.
_NOT_STANDARD = {"site-packages", "dist-packages", "test"}


def readable_paths(standard_path: list[str]) -> list[str]:
    """The standard library, and every other package imported so far except this one."""
    folders = [folder for folder in standard_path if os.path.isdir(folder)]
    paths = {f"{folder}/{name}" for folder in folders for name in set(os.listdir(folder)) - _NOT_STANDARD}
    paths -= set(folders)
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__file__", None)
        if file and "." not in name and name not in (*sys.stdlib_module_names, __name__.partition(".")[0]):
            place = os.path.dirname(file) if hasattr(module, "__path__") else file
            paths |= {place, place + ".libs"}  # where wheels keep their shared libraries
    return sorted(path for path in paths if os.path.exists(path))


class ListedModules:
    """Finds top-level modules without listing their folders, which a worker may not do."""

    def __init__(self, paths: list[str]) -> None:
        files = {os.path.basename(path): f"{path}/__init__.py" for path in paths if os.path.isdir(path)}
        files |= {
            os.path.basename(p).partition(".")[0]: p for p in paths if p.endswith(tuple(all_suffixes()))
        }
        self._files = {name: file for name, file in files.items() if os.path.isfile(file)}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return spec_from_file_location(name, self._files[name]) if name in self._files else None


def enter_landlock(readable: list[str], scratch: str) -> None:
    from landlock import FSAccess, Ruleset

    files, folders = FSAccess.READ_FILE, FSAccess.READ_FILE | FSAccess.READ_DIR
    writing = FSAccess.all_file() & ~(FSAccess.EXECUTE | FSAccess.IOCTL_DEV)
    grants = [(path, folders if os.path.isdir(path) else files) for path in readable]
    grants += [(path, files) for path in _shared_libraries()]
    grants += [(os.devnull, writing), (scratch, folders | writing | FSAccess.MAKE_REG | FSAccess.REMOVE_FILE)]
    ctypes.set_errno(0)  # the library takes any leftover errno for a failure
    ruleset = Ruleset()
    for path, access in grants:
        ruleset.allow(path, rules=access)
    ruleset.apply()
    os.close(ruleset._fd)
    os.chdir(scratch)


def _shared_libraries() -> list[str]:
    """What an extension module may still have to load: the libraries beside those already loaded."""
    with open("/proc/self/maps", encoding="utf-8", errors="surrogateescape") as maps:
        loaded = {line.split(maxsplit=5)[-1].strip() for line in maps}
    folders = {os.path.dirname(file) for file in loaded if _is_library(os.path.basename(file))}
    entries = [entry for folder in folders for entry in os.scandir(folder)]
    found = [
        entry.path for entry in entries if _is_library(entry.name) and entry.is_file(follow_symlinks=False)
    ]
    return found + [cache for cache in ["/etc/ld.so.cache"] if os.path.exists(cache)]


def _is_library(name: str) -> bool:
    return name.startswith("lib") and ".so" in name


def enter_chroot(readable: list[str], scratch: str) -> None:
    """Fill the folder around `scratch` with the readable files, and become a user who owns nothing else."""
    jail, user = os.path.dirname(scratch), 50_000 + os.getpid() % 10_000
    os.umask(0o022)
    for path in readable:
        _mirror(path, jail + path)
        if path.endswith(".so"):
            with suppress(OSError):
                ctypes.CDLL(path)  # loads the system libraries behind it, which stay outside
    os.mkdir(f"{jail}/dev")
    with suppress(PermissionError):
        os.mknod(jail + os.devnull, 0o020666, os.stat(os.devnull).st_rdev)
        os.chmod(jail + os.devnull, 0o666)
    os.chmod(jail, 0o755)
    os.chown(scratch, user, user)
    os.chroot(jail)
    os.chdir("/" + os.path.basename(scratch))
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)


def _mirror(source: str, copy: str) -> None:
    import shutil

    if os.path.isdir(source):
        for name in os.listdir(source):
            _mirror(f"{source}/{name}", f"{copy}/{name}")
    elif os.path.isfile(source) and not os.path.exists(copy):
        os.makedirs(os.path.dirname(copy), exist_ok=True)
        if os.stat(source).st_mode & 0o006 == 0o004:  # a link shares the mode: others read, and cannot write
            with suppress(OSError):
                return os.link(os.path.realpath(source), copy)
        shutil.copy2(source, copy)
        os.chmod(copy, 0o755)
