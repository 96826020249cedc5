"""Machine-wide configuration (lab.toml), TOML loading and the data directory."""

from desktop.config.machine_config import MachineConfig, find_config_path, load_machine_config

__all__ = ["MachineConfig", "find_config_path", "load_machine_config"]
