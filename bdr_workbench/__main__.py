import sys

from bdr_workbench.cli import main

sys.exit(main())
