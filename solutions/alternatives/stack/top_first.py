from collections import deque


class Stack:
    def __init__(self):
        self.items = deque()

    def push(self, item):
        self.items.appendleft(item)

    def pop(self):
        return self.items.popleft()

    def peek(self):
        return self.items[0]

    def __len__(self):
        return len(self.items)
