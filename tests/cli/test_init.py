import unittest

from product import ProductTest

MODEL = """\
vars: {total: 0}
events: {add: {id: 1..3}}
states:
  "open: new": {add: {do: total += id, output: added}, after 1m: closed}
  closed: {}
"""


class InitTest(ProductTest):
    def test_without_a_model_it_writes_a_config_that_check_accepts(self):
        self.misstep("init")
        self.assert_golden("init/misstep.yaml", (self.folder / "misstep.yaml").read_text())
        self.assertNotIn("warning", self.misstep("check", "misstep.yaml").stderr)

    def test_the_config_reads_all_that_the_model_gives(self):
        self.write("models/my cart.yaml", MODEL)
        (self.folder / "configs").mkdir()
        self.misstep("init", "models/my cart.yaml", "--out", "configs/cart.yaml")
        self.assertNotIn("nothing reads", self.misstep("check", "configs/cart.yaml").stderr)

    def test_a_file_is_never_overwritten(self):
        mine = self.write("misstep.yaml", "mine")
        self.assertIn("--out", self.misstep("init", exits=2).stderr)
        self.assertEqual(mine.read_text(), "mine")

    def test_a_broken_model_leaves_no_file(self):
        self.write("broken.yaml", "states: {a: {go: nowhere}}")
        self.assertIn("broken.yaml:1:", self.misstep("init", "broken.yaml", exits=2).stderr)
        self.assertFalse((self.folder / "misstep.yaml").exists())


if __name__ == "__main__":
    unittest.main()
