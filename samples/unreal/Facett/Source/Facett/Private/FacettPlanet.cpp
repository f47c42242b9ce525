#include "FacettPlanet.h"

#include "Components/SceneComponent.h"
#include "Engine/GameViewportClient.h"
#include "Engine/LocalPlayer.h"
#include "Engine/World.h"
#include "FacettCollisionComponent.h"
#include "FacettOpenPlanet.h"
#include "GameFramework/PlayerController.h"
#include "Materials/MaterialInterface.h"
#include "Misc/Paths.h"
#include "SceneView.h"
#include "UObject/ConstructorHelpers.h"

static std::vector<facett::unreal::Camera> GetFacettCameras(UWorld& World, const FTransform& Frame)
{
	std::vector<facett::unreal::Camera> Cameras;
	for (FConstPlayerControllerIterator It = World.GetPlayerControllerIterator(); It; ++It)
	{
		const APlayerController* Controller = It->Get();
		const ULocalPlayer* Player = Controller ? Controller->GetLocalPlayer() : nullptr;
		FSceneViewProjectionData Projection;
		if (!Player || !Player->ViewportClient || !Player->GetProjectionData(Player->ViewportClient->Viewport, Projection))
		{
			continue;
		}
		FVector Location;
		FRotator Rotation;
		Controller->GetPlayerViewPoint(Location, Rotation);

		facett::unreal::Camera Camera;
		Camera.location_cm = ToFacett(Frame.InverseTransformPosition(Location));
		Camera.forward = ToFacett(Frame.InverseTransformVector(Rotation.RotateVector(FVector::ForwardVector)));
		Camera.up = ToFacett(Frame.InverseTransformVector(Rotation.RotateVector(FVector::UpVector)));
		Camera.is_perspective = Projection.IsPerspectiveProjection();
		Camera.horizontal_scale = Projection.ProjectionMatrix.M[0][0];
		Camera.width_px = Projection.GetConstrainedViewRect().Width();
		Camera.height_px = Projection.GetConstrainedViewRect().Height();
		Cameras.push_back(Camera);
	}
	return Cameras;
}

static void WarnOfFacett(const char* Message)
{
	UE_LOG(LogFacett, Warning, TEXT("%s"), UTF8_TO_TCHAR(Message));
}

AFacettPlanet::AFacettPlanet()
{
	PrimaryActorTick.bCanEverTick = true;
	PrimaryActorTick.TickGroup = TG_PostUpdateWork;
	SetRootComponent(CreateDefaultSubobject<USceneComponent>(TEXT("Root")));
	Collision = CreateDefaultSubobject<UFacettCollisionComponent>(TEXT("Collision"));

	static ConstructorHelpers::FObjectFinder<UMaterialInterface> VertexColour(
		TEXT("/Engine/EngineDebugMaterials/VertexColorMaterial.VertexColorMaterial"));
	StockMaterial = VertexColour.Object;
}

void AFacettPlanet::PostInitializeComponents()
{
	Super::PostInitializeComponents();
	// This comes before the level's BeginPlay calls, so they can ask about the ground.
	if (GetWorld() && GetWorld()->IsGameWorld())
	{
		OpenWorld();
	}
}

void AFacettPlanet::BeginPlay()
{
	if (!Opened)
	{
		// A streamed level that is shown again has been through EndPlay.
		OpenWorld();
	}
	Collision->UpdateCollision();
	Super::BeginPlay();
}

void AFacettPlanet::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	Super::EndPlay(EndPlayReason);
	CloseWorld();
}

void AFacettPlanet::Tick(float DeltaSeconds)
{
	Super::Tick(DeltaSeconds);
	if (Opened)
	{
		Opened->Planet->draw(GetFacettCameras(*GetWorld(), GetActorTransform()), DeltaSeconds);
	}
}

bool AFacettPlanet::OpenWorld()
{
	FFacettModule& Module = FFacettModule::Get();
	const facett::Context* Context = Module.GetContext();
	if (!Context)
	{
		return false;
	}
	facett::unreal::Settings Settings;
	Settings.source = TCHAR_TO_UTF8(*Source);
	if (bOverridesSeed)
	{
		Settings.seed = static_cast<std::uint64_t>(Seed);
	}
	// The two enums have the same order.
	Settings.origin = static_cast<facett::unreal::Origin>(Origin);
	Settings.place = {OriginPlace.X, OriginPlace.Y};
	Settings.cell_px = CellPixels;
	Settings.shadow_distance_cm = ShadowDistance;
	Settings.cache_mib = CacheMegabytes;
	Settings.bakes_light = !GroundMaterial;
	Settings.cache_folder = TCHAR_TO_UTF8(*FPaths::ConvertRelativePathToFull(FPaths::ProjectSavedDir() / TEXT("Facett")));

	UMaterialInterface* Ground = GroundMaterial ? GroundMaterial.Get() : StockMaterial.Get();
	UMaterialInterface* Water = WaterMaterial ? WaterMaterial.Get() : Ground;
	TPimplPtr<FFacettOpenPlanet> Next = MakePimpl<FFacettOpenPlanet>(*this, Ground, Water);
	auto Made = facett::unreal::Planet::open(*Context, Settings, {Module.GetFiles(), Next->Ground, Next->Water, Next->Colliders, &WarnOfFacett});
	if (!Made)
	{
		UE_LOG(LogFacett, Error, TEXT("%s: %s"), *GetName(), UTF8_TO_TCHAR(Made.message()));
		return false;
	}
	Next->Planet = MoveTemp(*Made);
	CloseWorld();
	Opened = MoveTemp(Next);
	return true;
}

void AFacettPlanet::CloseWorld()
{
	if (Opened)
	{
		Opened->Ground.DestroyComponents();
		Opened->Water.DestroyComponents();
		Opened->Colliders.DestroyComponents();
		Opened.Reset();
	}
}

bool AFacettPlanet::IsSettled() const
{
	return Opened && Opened->Planet->is_settled();
}

const FacettWorld* AFacettPlanet::GetFacettWorld() const
{
	return Opened ? Opened->Planet->world().get() : nullptr;
}
