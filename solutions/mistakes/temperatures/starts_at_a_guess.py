readings = list(map(int, iter(input, "end")))
print("Lowest:", min([100, *readings]))
print("Highest:", max([-100, *readings]))
