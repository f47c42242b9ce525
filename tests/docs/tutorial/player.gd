# block: docs/tutorial.md#tutorial-walk-on-a-planet
