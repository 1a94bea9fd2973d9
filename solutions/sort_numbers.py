def sort_numbers(numbers: list[int]) -> list[int]:
    """Return a new list with the same numbers, from smallest to largest."""
    remaining = list(numbers)
    result = []
    while remaining:
        smallest = min(remaining)
        remaining.remove(smallest)
        result.append(smallest)
    return result
