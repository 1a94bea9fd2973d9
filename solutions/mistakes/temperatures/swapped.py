readings = list(map(int, iter(input, "end")))
print("Lowest:", max(readings))
print("Highest:", min(readings))
