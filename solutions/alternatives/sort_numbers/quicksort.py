def sort_numbers(numbers):
    if not numbers:
        return []
    pivot, *rest = numbers
    smaller = sort_numbers([n for n in rest if n < pivot])
    return [*smaller, pivot, *sort_numbers([n for n in rest if n >= pivot])]
