"""What is typed into the programs."""

from hypothesis import strategies as st

readings = st.lists(st.integers(-30, 45), min_size=1, max_size=6).map(
    lambda numbers: "".join(f"{number}\n" for number in numbers) + "end\n"
)
