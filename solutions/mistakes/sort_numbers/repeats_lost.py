def sort_numbers(numbers):
    remaining = set(numbers)
    result = []
    while remaining:
        result.append(min(remaining))
        remaining.remove(result[-1])
    return result
