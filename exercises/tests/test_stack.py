import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from stack import Stack


def stack_of(items):
    stack = Stack()
    for item in items:
        stack.push(item)
    return stack


@pytest.fixture
def letters():
    return stack_of("abc")


@settings(max_examples=10)
@given(st.lists(st.integers(0, 5) | st.none(), min_size=1, max_size=5))
@example([1, 2, 1, None, 0])
@example(["ab", [1, 2], []])
def test_last_in_first_out(items):
    stack = stack_of(items)
    assert [stack.pop() for _ in items] == items[::-1]


def test_push_after_pop(letters):
    letters.pop()
    letters.push("d")
    assert [letters.pop(), letters.pop()] == ["d", "b"]


def test_peek_leaves_the_top_item(letters):
    assert [letters.peek(), letters.peek(), len(letters)] == ["c", "c", 3]
    assert [letters.pop(), letters.peek(), len(letters)] == ["c", "b", 2]


@pytest.mark.parametrize("method", ["pop", "peek"])
def test_empty_stack_raises(method):
    stack = stack_of("a")
    assert stack.pop() == "a"
    with pytest.raises(IndexError):
        getattr(stack, method)()
    assert len(stack) == 0


def test_stacks_are_separate(letters):
    assert [len(Stack()), len(letters)] == [0, 3]
