"""Start Jupyter kernels by forking a server that has imported the libraries."""

import multiprocessing
import os
import threading
from multiprocessing.context import ForkServerProcess
from typing import Any

from jupyter_client import AsyncKernelManager
from jupyter_client.provisioning import LocalProvisioner

from tools import ROOT

KERNEL_ENVIRONMENT = {
    "IPYTHONDIR": str(ROOT / ".ipython"),
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PYDEVD_DISABLE_FILE_VALIDATION": "1",
    "TQDM_DISABLE": "1",
    # There is a kernel to a core already. No result depends on these.
    "LOKY_MAX_CPU_COUNT": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}

multiprocessing.set_forkserver_preload(["tools.kernel_preload"])


def create_kernel_manager() -> AsyncKernelManager:
    manager = AsyncKernelManager(kernel_name="python3", transport_encryption="auto")
    manager.provisioner = _ForkingProvisioner(
        kernel_spec=manager.kernel_spec, parent=manager
    )
    return manager


class _ForkingProvisioner(LocalProvisioner):
    process: Any

    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> Any:
        arguments = cmd[cmd.index("-f") :]
        self.process = _KernelProcess(
            target=_run_kernel_application, args=(arguments, kwargs["cwd"])
        )
        self.process.start()
        return self.connection_info


class _KernelProcess(ForkServerProcess):
    """Adds the part of the interface of `subprocess.Popen` that Jupyter uses."""

    stdin = stdout = stderr = None

    def poll(self) -> int | None:
        return self.exitcode

    def wait(self) -> int | None:
        self.join()
        return self.exitcode

    def send_signal(self, signal_number: int) -> None:
        if self.pid and self.is_alive():
            os.kill(self.pid, signal_number)


def _run_kernel_application(arguments: list[str], working_directory: str) -> None:
    from ipykernel.kernelapp import IPKernelApp

    os.chdir(working_directory)
    threading.Thread(target=_exit_with_build, daemon=True).start()
    IPKernelApp.launch_instance(arguments, parent_handle=os.getppid())


def _exit_with_build() -> None:
    """The kernel watches only the fork server, which outlives a killed build."""
    if build_process := multiprocessing.parent_process():
        build_process.join()
        os._exit(1)
