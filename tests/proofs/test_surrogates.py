import sympy as sp

import symlearn as sl


def test_the_hinge_loss_is_calibrated_only_if_a_score_of_zero_predicts_a_label():
    """With sign(0) = 0, the score 0 always errs on a fair coin, though no score has a smaller hinge risk."""
    coin = sl.Distribution.table({(0, 1): sp.S.Half, (0, -1): sp.S.Half})
    errors, hinge = sl.Risk(sl.Loss.zero_one(), coin), sl.Risk(sl.Loss.hinge(), coin)
    assert sl.closed_form(sl.ExcessRisk(sp.sign, errors)).value == sp.S.Half
    assert sl.closed_form(sl.ExcessRisk(lambda x: x, hinge)).value == 0
