readings = list(map(int, iter(input, "end")))
print("Lowest:", min(readings))
print("Highest:", max([0, *readings]))
