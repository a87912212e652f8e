"""Runs a compute shader."""

import vulkan as vk

from .device import Job
from .pipeline import Bindings, shader_stage, wants_validation
from .worker import in_worker


@in_worker
def dispatch(code, entry, resources, groups=(1, 1, 1), push=b"", specialization=None, validate=None):
    """Run `groups` workgroups, and leave the results in the resources' `data`.

    `resources` maps `(set, binding)` to a resource, or to a list of them for a descriptor array; it must cover all
    that the shader uses. `specialization` maps a constant's id to its bytes, in every stage. `push` is
    bytes, or a `Buffer` if it holds addresses. `validate` turns the validation layer on or off.
    """
    with Job(wants_validation(resources, push) if validate is None else validate) as job:
        stage = shader_stage(job, "comp", code, entry, specialization)
        bindings = Bindings(job, "compute", resources, push)
        job.bind_pipeline("Compute", stage=stage, layout=bindings.layout)
        vk.vkCmdDispatch(job.commands, *groups)
        bindings.read_back()
        job.run()
