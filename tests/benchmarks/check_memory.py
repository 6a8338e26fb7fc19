"""The memory of `check` does not grow with the file: a hundred times the rows take under 1.25 times
as much."""

import math
import os
import time

import e2e
import simulators


class CheckMemory(e2e.TestCase):
    def megabytes(self, rows):
        """The file is written as it is made, since a child starts with this process's memory."""
        with open(self.folder / "sim.csv", "w", encoding="ascii") as file:
            print("t,x,x'", file=file)
            for n in range(rows + 1):
                t = 100 * n / rows
                print(t, math.cos(2 * t), -2 * math.sin(2 * t), sep=",", file=file)
        start = time.perf_counter()
        process = self.start("check", "model.ini", "sim.csv", "--no-plots", "-q")
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        self.assertEqual(process.returncode, 0)
        self.assertLess(float(e2e.summary(self.folder / "results/model")[0]["error"]), 1e-12)
        print(f"{rows} rows take {time.perf_counter() - start:.1f} s and {usage.ru_maxrss / 1024:.0f} MB")
        return usage.ru_maxrss / 1024

    def test_a_hundred_times_the_rows_take_the_same_memory(self):
        self.write("model.ini", simulators.oscillator().text)
        self.megabytes(100)  # so that the compiler is not counted
        small, large = self.megabytes(30_000), self.megabytes(3_000_000)
        self.assertLess(large / small, 1.25)


if __name__ == "__main__":
    e2e.main()
