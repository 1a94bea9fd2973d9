class Stack:
    def __init__(self):
        self._items = []

    def push(self, item):
        self._items += item if isinstance(item, list) else [item]

    def pop(self):
        return self._items.pop()

    def peek(self):
        return self._items[-1]

    def __len__(self):
        return len(self._items)
