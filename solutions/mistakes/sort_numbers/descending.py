def sort_numbers(numbers):
    remaining = list(numbers)
    result = []
    while remaining:
        result.append(max(remaining))
        remaining.remove(result[-1])
    return result
