readings = []
line = input()
while line != "end":
    readings.append(int(line))
    line = input()
print("Lowest:", min(readings))
print("Highest:", max(readings))
