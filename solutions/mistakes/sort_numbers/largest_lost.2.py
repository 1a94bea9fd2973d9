def sort_numbers(numbers):
    result = numbers[:1]
    for number in numbers[1:]:
        for i, other in enumerate(result):
            if number <= other:
                result.insert(i, number)
                break
    return result
