title: Sort a list yourself
language: en
statement: |
  Return a new list with the integers of `numbers` from smallest to largest, repeats included. The list
  may be empty, and must not be changed. One way: insert each number at its place among the earlier ones.
figure: diagrams.insertion
examples: [{call: "sort_numbers([3, -1, 3, 2])", returns: "[-1, 2, 3, 3]"}]
hidden: ["sort_numbers([907, -512, 64, 907, 0, 333, -8, 71, 64, 1000, -999, 5])"]
generate: {numbers: {min: -9, max: 9, max_size: 8}}
forbid: [sorted, .sort]
mistakes:
  descending: Your list starts with the largest number. Check the direction of your comparison.
  repeats_lost: A number that appears twice comes out once. What do you do when two are equal?
  one_pass: The largest number reaches the end, but the rest is not in order. Is one pass enough?
  largest_lost: A number disappears when nothing larger is there yet. Where should it go then?
