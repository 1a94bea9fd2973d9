readings = list(map(int, iter(input, "end")))
print("Lowest:", min([1000, *readings]))
print("Highest:", max([-1000, *readings]))
