#!/usr/bin/env python
from cadau.cli import main

if __name__ == "__main__":
    main()
