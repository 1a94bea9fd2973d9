title: Temperature readings
language: en
kind: program
statement: |
  Write a program that reads temperatures with `input()`, one whole number on each line, until it
  reads the word `end`. It then prints two lines: `Lowest:` followed by the lowest temperature, and
  `Highest:` followed by the highest.

  You do not know beforehand how many readings there will be, which calls for a `while` loop.
  Remember that `input()` gives text, even when digits were typed.

  There is always at least one reading, and readings may be negative. You may give `input()` any
  prompt you like.
figure: diagrams.readings
examples:
  - input: "12\n7\n15\nend\n"
    prints: "Lowest: 7\nHighest: 15\n"
  - input: "-3\nend\n"
    prints: "Lowest: -3\nHighest: -3\n"
hidden:
  - "104\n98\n-273\n1000\n0\n37\nend\n"
  - "-89\n-61\n-75\nend\n"
  - "15000000\n27000000\nend\n"  # above any starting value that a student may think safe
  - "-273\n-270\nend\n"
generate: program_strategies.readings
hint: Try a single reading, readings that are all negative, and numbers of different lengths.
mistakes:
  compared_as_text:
    title: Readings compared as text
    hint: You compare texts, and `'12'` comes before `'7'` as in a dictionary. What must you do first?
  starts_at_zero:
    title: Records start at zero
    hint: You print 0 even when nobody typed it. Which starting value is always a real reading?
  starts_at_a_guess:
    title: Records start at a guess
    hint: Your starting value is printed when every reading is beyond it. Start from a real reading.
  first_skipped:
    title: First reading lost
    hint: The first reading is never counted. Do you read the next line before using this one?
  swapped:
    title: Lowest and highest swapped
    hint: The two values are right, but each is on the other's line. Check your comparisons.
