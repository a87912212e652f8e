"""Random programs, whose results on every target must be the evaluator's."""
