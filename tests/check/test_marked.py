from tests.support.marked import check_marks, each_program_beside


@each_program_beside(__file__)
def test_has_just_the_marked_diagnostics(program, tmp_path, monkeypatch):
    check_marks(program, tmp_path, monkeypatch)
