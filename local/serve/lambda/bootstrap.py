"""Runs one Python handler the way Lambda does. worker.ts describes the protocol."""

import base64
import decimal
import importlib
import json
import logging
import os
import sys
import time
import traceback
from types import SimpleNamespace

CHANNEL = 3


class Context:
    def __init__(self, request):
        self.aws_request_id = request["awsRequestId"]
        self.invoked_function_arn = request["invokedFunctionArn"]
        self.function_name = os.environ["AWS_LAMBDA_FUNCTION_NAME"]
        self.function_version = os.environ["AWS_LAMBDA_FUNCTION_VERSION"]
        self.memory_limit_in_mb = os.environ["AWS_LAMBDA_FUNCTION_MEMORY_SIZE"]
        self.log_group_name = os.environ["AWS_LAMBDA_LOG_GROUP_NAME"]
        self.log_stream_name = os.environ["AWS_LAMBDA_LOG_STREAM_NAME"]
        self.identity = SimpleNamespace(cognito_identity_id=None, cognito_identity_pool_id=None)
        client_context = request.get("clientContext")
        self.client_context = client_context and SimpleNamespace(client=None, env=None, **client_context)
        self._deadline = request["deadline"]

    def get_remaining_time_in_millis(self):
        return max(0, self._deadline - int(time.time() * 1000))


def encode(value):
    if isinstance(value, decimal.Decimal):
        return float(value)
    if isinstance(value, bytes):
        return value.decode()
    raise TypeError(f"Unable to marshal response: Object of type {type(value).__name__} is not JSON serializable")


def success(result):
    return b"+" + json.dumps(result, default=encode, ensure_ascii=False).encode()


def failure(error):
    traceback.print_exception(type(error), error, error.__traceback__.tb_next)
    return b"-" + base64.b64encode(f"{type(error).__name__}: {error}".encode(errors="replace"))


def load_handler():
    module, _, name = os.environ["_HANDLER"].rpartition(".")
    return getattr(importlib.import_module(module.replace("/", ".")), name)


def main():
    os.set_inheritable(CHANNEL, False)
    requests, answers = open(CHANNEL, "rb"), open(CHANNEL, "wb", closefd=False)

    def answer(line):
        answers.write(line + b"\n")
        answers.flush()

    sys.path[0] = os.environ["LAMBDA_TASK_ROOT"]
    # Lambda gives the root logger a handler, and functions count on it.
    logging.basicConfig(stream=sys.stdout, format="[%(levelname)s] %(message)s")
    try:
        handler = load_handler()
    except Exception as error:
        return answer(failure(error))
    answer(success(None))

    for line in requests:
        try:
            request = json.loads(line)
            answer(success(handler(request["event"], Context(request))))
        except Exception as error:
            answer(failure(error))


main()
