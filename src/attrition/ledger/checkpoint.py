"""A ledger's entry count and digest, in a small file to keep somewhere else."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from attrition.errors import InputError
from attrition.ledger.files import replacing
from attrition.ledger.format import Entry, check_format

FORMAT_KEY = "checkpoint_format"
FORMAT = 1


@dataclass(frozen=True)
class Checkpoint:
    """It covers the entries whose id is at most `last_id`."""

    entries: int
    last_id: int
    digest: str

    @classmethod
    def read(cls, path: str | Path) -> Self:
        damaged = InputError(
            f"{path} is not a checkpoint. Name a file that `attrition ledger checkpoint` wrote."
        )
        try:
            fields = json.loads(Path(path).expanduser().read_bytes())
            check_format(fields[FORMAT_KEY], FORMAT, f"the checkpoint {path}")
            entries, last_id, digest = fields["entries"], fields["last_id"], fields["digest"]
            counts_fit = all(type(n) is int and abs(n) < 2**63 for n in (entries, last_id))
            if not (counts_fit and re.fullmatch(r"[0-9a-f]{64}", digest)):
                raise damaged
        except OSError as error:
            raise InputError(f"the checkpoint {path} cannot be read: {error.strerror}.") from None
        except (ValueError, KeyError, TypeError):
            raise damaged from None
        return cls(entries, last_id, digest)

    def write(self, path: str | Path) -> None:
        text = json.dumps({FORMAT_KEY: FORMAT} | vars(self), indent=2)
        with replacing(Path(path).expanduser()) as draft:
            draft.write_bytes(f"{text}\n".encode())


class RunningDigest:
    """The checkpoint of the entries added so far, which must come in order of id."""

    def __init__(self) -> None:
        self.entries = self.last_id = 0
        self._hash = hashlib.sha256()

    def add(self, entry: Entry) -> None:
        self.entries += 1
        self.last_id = entry.id
        self._hash.update(f"{entry.id}:{entry.entry_hash};".encode())

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.entries, self.last_id, self._hash.hexdigest())
