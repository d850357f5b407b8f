"""A private certificate authority, through the openssl command."""

import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Identity:
    """Two PEM files."""

    certificate: Path
    key: Path


class Authority:
    def __init__(self, folder: Path, name: str) -> None:
        self._folder = folder
        self._name = name
        self._own = self._make(name, "basicConstraints=critical,CA:TRUE")
        self.certificate = self._own.certificate

    def issue(self, name: str, address: str = "127.0.0.1") -> Identity:
        """Good for a server at that address, and for a client."""
        return self._make(
            f"{self._name}-{name}",
            "basicConstraints=critical,CA:FALSE",
            *("-addext", f"subjectAltName=IP:{address}"),
            *("-CA", self._own.certificate, "-CAkey", self._own.key),
        )

    def _make(self, name: str, constraints: str, *options: str | Path) -> Identity:
        made = Identity(self._folder / f"{name}.pem", self._folder / f"{name}.key")
        command: list[str | Path] = [
            *("openssl", "req", "-x509", "-config", "/dev/null", "-days", "2", "-noenc"),
            *("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-subj", f"/CN={name}"),
            *("-addext", constraints, "-out", made.certificate, "-keyout", made.key),
        ]
        subprocess.run([*command, *options], check=True, capture_output=True)
        return made
