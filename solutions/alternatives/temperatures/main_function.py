def main():
    readings = sorted(map(int, iter(input, "end")))
    print("Lowest:", readings[0])
    print("Highest:", readings[-1])


if __name__ == "__main__":
    main()
