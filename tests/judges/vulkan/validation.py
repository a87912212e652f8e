"""Khronos's validation layer, which checks the modules against each other, the resources and the device."""

import os
import sys

import vulkan as vk

LAYER = "VK_LAYER_KHRONOS_validation"
SETTINGS = {
    # Either would hide a fault from all but the first runs that have it.
    "VK_LAYER_CHECK_SHADERS_CACHING": "false",
    "VK_LAYER_ENABLE_MESSAGE_LIMIT": "false",
}

_messages = []


def create_instance(application):
    """An instance with the layer on, whose errors and warnings `check` reports."""
    os.environ.update(SETTINGS)
    info = vk.VkInstanceCreateInfo(
        pApplicationInfo=application, ppEnabledLayerNames=[LAYER], ppEnabledExtensionNames=["VK_EXT_debug_utils"]
    )
    instance = vk.vkCreateInstance(info, None)
    messenger = vk.VkDebugUtilsMessengerCreateInfoEXT(
        messageSeverity=vk.VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT
        | vk.VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT,
        messageType=vk.VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
    )
    messenger.pfnUserCallback = _note
    vk.vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT")(instance, messenger, None)
    return instance


def check():
    """Fail with what the layer has said since the last check."""
    said = "\n".join(_messages)
    _messages.clear()
    if said:
        raise AssertionError(f"the validation layer says:\n{said}")


@vk.ffi.callback("PFN_vkDebugUtilsMessengerCallbackEXT")
def _note(severity, kind, data, _):
    parts = [vk.ffi.string(text).decode(errors="replace") for text in (data.pMessageIdName, data.pMessage) if text]
    _messages.append(": ".join(parts))
    print(_messages[-1], file=sys.stderr, flush=True)  # for the report of a crash
    return True  # keeps the faulty call from the driver
