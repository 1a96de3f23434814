"""What serving a tablet takes: an address on the home network and a certificate."""

import ipaddress
import os
import tempfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import ifaddr
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from ownwords.frames import OwnwordsError

HOME_NETWORKS = tuple(map(ipaddress.IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
"""Likeliest first: containers and virtual machines mostly use the last."""
CERTIFICATE_LIFE = timedelta(days=820)
"""Apple's devices refuse one that lasts more than 825 days."""
RENEW_WITHIN = timedelta(days=30)


def home_address() -> str:
    """This computer's address on the home network. Never a public one."""
    own = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    for network in HOME_NETWORKS:
        for address in own:
            if ipaddress.IPv4Address(address) in network:
                return address
    raise OwnwordsError("this computer is on no home network; connect it, or give --tablet-address")


def checked_address(address: str) -> str:
    with suppress(ValueError):
        if not (parsed := ipaddress.IPv4Address(address)).is_unspecified:
            return str(parsed)
    raise OwnwordsError(
        f"the tablet needs one of this computer's addresses, like 192.168.1.20, not {address!r}"
    )


def certificate(path: Path, address: str) -> Path:
    """A self-signed certificate and its key in one file, kept so that the tablet warns only once."""
    name = x509.IPAddress(ipaddress.IPv4Address(address))
    with suppress(OSError, ValueError, x509.ExtensionNotFound):
        kept = x509.load_pem_x509_certificate(path.read_bytes())
        names = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        if name in names and kept.not_valid_after_utc > datetime.now(UTC) + RENEW_WITHIN:
            return path
    handle, draft = tempfile.mkstemp(dir=path.parent)  # readable by its owner only
    with os.fdopen(handle, "wb") as file:
        file.write(_self_signed(name))
    return Path(draft).replace(path)


def _self_signed(name: x509.IPAddress) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "ownwords")])
    start = datetime.now(UTC) - timedelta(days=1)  # the tablet's clock may be behind
    signed = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + CERTIFICATE_LIFE)
        .add_extension(x509.SubjectAlternativeName([name]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return signed.public_bytes(pem) + private
