"""Does what `dotnet PROGRAM` does, but in a second thread. Its arguments are libhostfxr and that command.

On a main thread, .NET finds its stack through /proc/self/maps, which Landlock opens to a sandbox's first process only.
"""

import _thread
import ctypes
import os
import sys


def host(library: str, command: "list[str]") -> None:
    dotnet = command[0]
    arguments = (ctypes.c_char_p * len(command))(*map(os.fsencode, command))
    places = map(os.fsencode, (dotnet, os.path.dirname(dotnet), f"{dotnet}.dll"))
    os._exit(ctypes.CDLL(library).hostfxr_main_startupinfo(len(arguments), arguments, *places) & 255)


if __name__ == "__main__":
    _thread.stack_size(int(os.environ["DICE_JUDGE_STACK"]))
    _thread.start_new_thread(host, (sys.argv[1], sys.argv[2:]))
    for_ever = _thread.allocate_lock()
    for_ever.acquire()
    for_ever.acquire()
