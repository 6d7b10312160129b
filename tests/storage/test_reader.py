import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_tui.core.errors import BanditError
from bandit_tui.features.history.export import tidy_lines
from bandit_tui.game.review.model.report import game_report
from bandit_tui.storage.disclosure import Disclosure
from bandit_tui.storage.reader import first_difference, read_session
from tests.games import FIXTURES, edit, store, write

FORMAT_1 = FIXTURES / "format-1.jsonl"
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(-1, 6) | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.text(max_size=5), inner, max_size=2),
    max_leaves=5,
)


def test_format_1_opens_whole_and_its_seed_deals_the_same_game():
    session = read_session(FORMAT_1)
    assert session.header.player == "zoë"
    assert session.game.played == 24
    assert session.marks == ("unfinished",)
    assert session.game.total_loss("you") == 10
    assert session.game.total_loss("rival") == 13
    assert first_difference(session) is None


def test_format_1_with_every_optional_part_opens_whole():
    session = read_session(FIXTURES / "format-1-retry.jsonl")
    assert [machine.family_name() for machine in session.game.machines] == ["gaussian", "discrete"]
    assert session.header.retry_of.session == "first-attempt"
    assert session.header.retry_of.round == 2
    assert session.game.by.tolist() == ["human", "human", "thompson", "human", "finish", "finish"]
    assert session.game.ms.tolist() == [812, 640, 0, 1503, 95, 0]
    assert session.marks == ("revealed", "retried", "autopilot")
    assert first_difference(session) is None


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: b"\n" + data.replace(b"\n", b"\n \n"),
        lambda data: data.rstrip(),
        lambda data: data.replace(b'"t":', b'"unknown":[1],"t":').replace(b'"seed":', b'"later":{},"seed":'),
    ],
    ids=["crlf", "bom", "blank lines", "no final newline", "unknown keys"],
)
def test_a_file_as_people_save_it_gives_the_same_game(resave, tmp_path):
    path = tmp_path / "Zoë's game (1).jsonl"
    path.write_bytes(resave(FORMAT_1.read_bytes()))
    assert game_report(read_session(path).game) == game_report(read_session(FORMAT_1).game)
    assert read_session(path).notice is None


def test_a_cut_anywhere_in_the_last_line_drops_just_that_round(tmp_path):
    data = FORMAT_1.read_bytes()
    path = tmp_path / "cut.jsonl"
    for cut in range(2, len(data.splitlines()[-1])):
        path.write_bytes(data[:-cut])
        assert "23 whole rounds remain" in read_session(path).notice


@pytest.mark.parametrize(
    ("line", "changes", "cause"),
    [
        (0, {"format": 3, "settings": "all new"}, "line 1: .*upgrade"),
        (0, {"machines": []}, "line 1: .*0 machines"),
        (0, {"machines": [{"family": "gaussian", "mean": 0}] * 5}, "line 1: .*not of the kind"),
        (0, {"player": "x" * 101}, "line 1: .*100 characters"),
        (3, {"t": 9}, "line 4: round 3 should come here"),
        (3, {"you": 6}, "line 4: a pull is out of range"),
        (3, {"losses": [1]}, "line 4: 5 machines need 5 losses"),
        (3, {"losses": [0.5] * 5}, "line 4: these machines cannot give such a loss"),
        (3, {"losses": [float("nan")] * 5}, "line 4: this is not a round"),
        (3, {"ms": "soon"}, r"line 4: .*\$.ms"),
    ],
)
def test_damage_is_named_with_its_file_and_line(line, changes, cause):
    path = edit(store("game.jsonl"), line, **changes)
    before = path.read_bytes()
    with pytest.raises(BanditError, match=f"game.jsonl: {cause}"):
        read_session(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"family": "gaussian", "noise": 1}, "not of the kind"),
        ({"family": "gaussian", "noise": None}, "no noise"),
        ({"family": "poisson"}, "unknown family"),
    ],
)
def test_a_header_that_contradicts_itself_is_refused(changes, cause):
    path = store("game.jsonl")
    settings = json.loads(path.read_text(encoding="utf-8").splitlines()[0])["settings"]
    with pytest.raises(BanditError, match=f"line 1: .*{cause}"):
        read_session(edit(path, 0, settings=settings | changes))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named(encoding, tmp_path):
    path = tmp_path / "game.jsonl"
    path.write_text(FORMAT_1.read_text(encoding="utf-8"), encoding=encoding)
    with pytest.raises(BanditError, match="UTF-8"):
        read_session(path)


def test_a_session_never_loads_code(tmp_path):
    write("evil.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    path = store("game.jsonl")
    write(path, path.read_text(encoding="utf-8").replace('"rival":"ucb"', '"rival":"evil.py:f"'))
    with pytest.raises(BanditError, match="only --policy and --autopilot"):
        read_session(path)
    assert not (tmp_path / "ran").exists()


def loads_or_is_refused(path):
    try:
        session = read_session(path)
    except BanditError as error:
        assert str(error).startswith(f"{path}: ")
    else:
        first_difference(session)
        assert game_report(session.game).played == session.game.played
        assert len(list(tidy_lines([(session, Disclosure("all", seed=True))]))) == 1 + 2 * session.game.played


@given(st.data(), st.sampled_from(["format-1.jsonl", "format-1-retry.jsonl"]))
def test_any_changed_value_loads_or_is_refused(data, name):
    lines = [json.loads(line) for line in (FIXTURES / name).read_text(encoding="utf-8").splitlines()]
    header = lines[0]
    changed = data.draw(st.sampled_from([header, header["settings"], header["machines"][0], lines[2]]))
    key = data.draw(st.sampled_from(list(changed)))
    changed[key] = data.draw(JSON)
    loads_or_is_refused(write("fuzzed.jsonl", "".join(json.dumps(line) + "\n" for line in lines)))


@given(st.integers(0, 3_000), st.integers(0, 200), st.binary(max_size=8))
def test_any_changed_bytes_load_or_are_refused(tmp_path, start, length, inserted):
    path = tmp_path / "fuzzed.jsonl"
    data = FORMAT_1.read_bytes()
    path.write_bytes(data[:start] + inserted + data[start + length :])
    loads_or_is_refused(path)
