"""Host code has the evaluator's values, in every language."""

import pytest

from tests.reflect.code.corpora import CORPORA, trial
from tests.reflect.code.trials import RUNNERS


@pytest.mark.parametrize("language", RUNNERS)
@pytest.mark.parametrize("corpus", CORPORA)
def test_has_the_values_of_the_evaluator(corpus, language, tmp_path):
    made = trial(corpus)
    assert not "\n".join(made.mismatches(RUNNERS[language](tmp_path, made.generate, made.rows)))
