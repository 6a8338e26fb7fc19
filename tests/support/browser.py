"""Headless Chromium, used as a reader would use it."""

import base64
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

import e2e

DESKTOP, PHONE = (1280, 800), (390, 844)
PAPERS = {"A4": (8.27, 11.69), "letter": (8.5, 11)}  # inches


class Browser:
    """Saves what it downloads in `folder`/downloads. Call close() when done."""

    def __init__(self, folder):
        self.downloads = folder / "downloads"
        self.downloads.mkdir()
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium") or shutil.which("chromium-browser")
        for flag in ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                     "--disable-background-networking", "--disable-component-update",
                     "--disable-sync", f"--user-data-dir={folder / 'profile'}",
                     *["--no-sandbox"] * (os.geteuid() == 0)]:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.command("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads))

    def close(self):
        self.driver.quit()

    def command(self, name, **parameters):
        return self.driver.execute_cdp_cmd(name, parameters)

    def open(self, path, size=DESKTOP, scripts=True):
        self.touch = size == PHONE
        self.command("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1],
                     deviceScaleFactor=1, mobile=self.touch)
        self.command("Emulation.setTouchEmulationEnabled", enabled=self.touch)
        self.command("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.driver.get("about:blank")
        self.driver.get(path.as_uri())
        if scripts:
            e2e.wait_until(lambda: self.all("body.ready") or self.assert_no_errors(), "the page", 0.05)

    def assert_no_errors(self):
        messages = self.driver.get_log("browser")
        assert not messages, messages

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def all(self, selector, within=None):
        return (within or self.driver).find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector, within=None):
        return (within or self.driver).find_element(By.CSS_SELECTOR, selector)

    def box(self, element):
        return self.run("return arguments[0].getBoundingClientRect().toJSON()", element)

    def centre(self, element):
        """Scrolls to the element, and gives its middle in the window."""
        self.driver.execute_async_script(
            "const block = arguments[0].closest('nav') ? 'nearest' : 'center';"
            "arguments[0].scrollIntoView({block, inline: 'center'});"
            "requestAnimationFrame(() => requestAnimationFrame(arguments[1]))", element)
        box = self.box(element)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def point(self, x, y):
        """Moves the mouse there, or on a phone taps there."""
        if not self.touch:
            self.command("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
            return
        self.command("Input.dispatchTouchEvent", type="touchStart", touchPoints=[{"x": x, "y": y}])
        self.command("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def click(self, element):
        """Whatever lies on top at the element's middle gets the click."""
        x, y = self.centre(element)
        self.point(x, y)
        for kind in () if self.touch else ("mousePressed", "mouseReleased"):
            self.command("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def tip(self):
        """The lines of the tip that is showing."""
        return self.run("const tip = document.getElementById('tip');"
                        "return tip && !tip.hidden ? [...tip.children].map((c) => c.textContent) : []")

    def download(self, link):
        path = self.downloads / link.get_attribute("download")
        path.unlink(missing_ok=True)
        self.click(link)
        e2e.wait_until(lambda: path.exists() and not any(self.downloads.glob("*.crdownload")), path.name, 0.02)
        return path

    def print_to(self, path, paper="A4"):
        width, height = PAPERS[paper]
        done = self.command("Page.printToPDF", paperWidth=width, paperHeight=height, printBackground=True)
        path.write_bytes(base64.b64decode(done["data"]))
        return path
