readings = list(iter(input, "end"))
print("Lowest:", min(readings))
print("Highest:", max(readings))
