lowest = highest = int(input("First reading: "))
while (line := input("Next reading, or end: ")) != "end":
    lowest = min(lowest, int(line))
    highest = max(highest, int(line))
print(f"Lowest: {lowest}\nHighest: {highest}")
