class Stack:
    """A collection whose last item in is the first one out."""

    def __init__(self):
        """Make an empty stack."""
        self._items = []

    def push(self, item):
        """Put item on top."""
        self._items.append(item)

    def pop(self):
        """Take the top item off and return it. Raise IndexError if there is none."""
        return self._items.pop()

    def peek(self):
        """Return the top item. Raise IndexError if there is none."""
        return self._items[-1]

    def __len__(self):
        """Return the number of items."""
        return len(self._items)
