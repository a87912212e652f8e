import pickle

from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Purity


def test_members_come_in_order_and_by_name():
    assert [each.name for each in Purity] == ["PURE", "VARYING", "EFFECT"]
    assert Purity["EFFECT"] is Purity.EFFECT
    assert isinstance(Purity.PURE, Purity)


def test_a_member_is_itself_in_another_process():
    assert pickle.loads(pickle.dumps(Feature.MESH)) is Feature.MESH


def test_no_two_features_read_alike():
    assert len({each.value for each in Feature}) == len(list(Feature))
