"""The folders among which `host` chooses when it is given none: those of recent classes, and a new one."""

from datetime import UTC, datetime, timedelta
from itertools import chain, count
from pathlib import Path

import msgspec

from bandit_tui.core import clock
from bandit_tui.core.errors import BanditError, FileError
from bandit_tui.core.text import counted
from bandit_tui.features.classroom.model.record import RoomRecord, read_room
from bandit_tui.features.classroom.model.roster import read_roster

_RECENT = timedelta(hours=24)


class EarlierClass(msgspec.Struct, frozen=True):
    """A class that was hosted before, in a folder that `host` named."""

    folder: Path
    record: RoomRecord
    last_used: datetime

    @property
    def summary(self) -> str:
        return f"{counted(len(self.record.seats), 'student')}, last used {self.last_used.astimezone():%b %d %H:%M}"

    @property
    def is_open_homework(self) -> bool:
        """Whether the class has a roster or a deadline, and can still play."""
        is_homework = self.record.has_roster or self.record.until is not None
        return is_homework and not self.record.has_ended_in(self.folder)

    def is_hosted_again_by(self, roster: Path, deadline: datetime | None) -> bool:
        """Tell whether this is open homework whose students are all on the roster, and whose deadline stays."""
        if not (self.is_open_homework and self.record.has_roster and deadline in (None, self.record.until)):
            return False
        seated_ids = self.record.student_ids
        return seated_ids <= {student.id for student in read_roster(roster, seated_ids)}


def recent_classes() -> list[EarlierClass]:
    """Return the working folder's classes that may go on: open homework, and those used in the last 24 hours."""
    classes = []
    for folder in sorted(filter(Path.is_dir, Path().glob("class-????-??-??*"))):
        try:
            if record := _class_in(folder):
                last_change = max(path.lstat().st_mtime for path in (folder, *folder.rglob("*")))
                classes.append(EarlierClass(folder, record, datetime.fromtimestamp(last_change, UTC)))
        except (FileError, OSError) as error:
            raise BanditError(f"the class in {folder} may be meant, but {error}. Give --folder") from None
    return [each for each in classes if each.is_open_homework or clock.now() - each.last_used < _RECENT]


def new_folder() -> Path:
    """Return the first of today's folders that holds no class: class-DATE, class-DATE-2, and so on."""
    first = f"class-{clock.today()}"
    folders = map(Path, chain([first], (f"{first}-{number}" for number in count(2))))
    return next(folder for folder in folders if _class_in(folder) is None)


def _class_in(folder: Path) -> RoomRecord | None:
    """Return a folder's room if someone has a seat in it, or may have been sent its code along with a deadline."""
    record = read_room(folder)
    return record if record and (record.seats or record.until) else None
