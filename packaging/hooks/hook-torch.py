"""Only what inference needs of PyTorch; this replaces the stock hook, which takes it all."""

from pathlib import Path

from PyInstaller.utils.hooks import get_package_paths

LIBRARIES = ("c10", "gomp", "shm", "torch", "torch_cpu", "torch_global_deps", "torch_python")
READ_THEIR_SOURCE = ("torch.functional", "torch.nn.functional", "torch.nn.modules.rnn")

root = Path(get_package_paths("torch")[1])
binaries = [(str(path), "torch/lib") for name in LIBRARIES for path in root.glob(f"lib/lib{name}.so*")]
binaries.append((str(root / "bin/torch_shm_manager"), "torch/bin"))
configurations = [
    ".".join(path.relative_to(root.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in root.rglob("*.py")
    if "install_config_module(" in path.read_text(encoding="utf-8")
]
module_collection_mode = dict.fromkeys([*READ_THEIR_SOURCE, *configurations], "pyz+py")
bindepend_symlink_suppression = ["**/torch/lib/*.so*"]
