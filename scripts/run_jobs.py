"""Run the jobs that the rules send. In a conda environment, notevec comes from the folders that follow the pipe."""

import sys

if __name__ == "__main__":
    sys.path += sys.argv[2:]
    from notevec.pipeline.workers import serve

    serve(int(sys.argv[1]))
