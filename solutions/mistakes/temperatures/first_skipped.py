readings = list(map(int, iter(input, "end")))[1:]
print("Lowest:", min(readings))
print("Highest:", max(readings))
