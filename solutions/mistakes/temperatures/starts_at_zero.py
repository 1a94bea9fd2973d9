readings = [0, *map(int, iter(input, "end"))]
print("Lowest:", min(readings))
print("Highest:", max(readings))
